"""What a photo's caption says: a date, a hand or a foot, fingers or toes."""

import re
from dataclasses import dataclass
from datetime import date

from bot.dates import FoundDate, find_date
from napsi_core.clinical.naming import Said
from napsi_core.clinical.sites import Digit, Limb, Side

_DIGIT_WORDS = {
    Limb.HAND: ("thumb", "index|forefinger|pointer", "middle", "ring", "little|pinky|pinkie"),
    Limb.FOOT: (
        "big|great|first|1st|hallux",
        "second|2nd",
        "middle|third|3rd",
        "fourth|4th",
        "little|small|baby|pinky|pinkie|fifth|5th",
    ),
}
_FINGER_WORD, _TOE_WORD = (f"(?:{'|'.join(words)})" for words in _DIGIT_WORDS.values())
_AND = r"(?:, | | and |, and | & |/)"
_FINGER = rf"{_FINGER_WORD}(?:s| ?nails?| ?fingers?| fingernails?)?\b(?! (?:bit|better|worse))"
_TOE = r"toe(?:s| ?nails?)?\b"
# Toes come first, since "little" and "middle" are fingers unless something says otherwise.
_DIGITS = rf"(?P<digits>(?:{_TOE_WORD}(?: {_TOE})?{_AND})*(?:{_TOE_WORD} {_TOE}|hallux)|{_FINGER}(?:{_AND}{_FINGER})*)"
_SIDE = r"(?P<side>left|right|l|r)\b"
_FOOT = rf"(?:foot|feet|{_TOE}|hallux)"
_LIMB = rf"(?:hands?|fingers|fingertips|fingernails|{_FOOT})"
# "Right" and "little" are everyday words, so each counts only beside another word for a limb or a digit.
_NAMINGS = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_SIDE}(?: hand| foot)?[ ,:-]+{_DIGITS}",
        rf"(?<!\ba )\b{_DIGITS}[ ,(-]+(?:of |on )?(?:the |my )?{_SIDE}(?: hand| foot|\W*$)",
        rf"\b{_SIDE}[ -](?:{_LIMB}|nails)\b",
        rf"^\W*{_SIDE}\W*$",
    )
]
_FIRST_OF_BOTH = {Limb.HAND: r"\bthumb(?:nail)?s\b", Limb.FOOT: r"\b(?:big|great) toe(?: ?nail)?s\b"}
_ONLY_A_LIMB = re.compile(rf"\W*(?:my |both )*{_LIMB}\W*")  # "My toes hurt too" doesn't say what the photo shows.
_BOTH_SIDES = re.compile(r"\bleft (?:and|&) right\b|\bright (?:and|&) left\b")
# "Worse than my left hand" and "not the left thumb" name what the photo doesn't show.
_OTHER_SIDE = re.compile(
    rf"\b(?:not|than|same as|unlike|compared (?:to|with)) (?:on )?(?:the |my )?{_SIDE}(?: (?:{_LIMB}|{_DIGITS}))?"
)
_OF_THE_PHOTO = (
    rf"(?:{_FINGER}|{_TOE_WORD}\b|{_FOOT}|(?:taken|photo|pic|picture|hand|nail|finger|fingernail|fingertip|left|right|l|r|both|four|baseline"
    r"|before|after|treatment|old|date|this|these|is|are|was|were|the|my|of|on|from|and|at|about|[0-9]*[ap]m|[0-9]+)s?\b)"
)
# "Worse than 3 weeks ago", "itchy since March 3" and "it hurt yesterday" don't date the photo.
_OTHER_TIME = re.compile(
    r"\b(?:than|since|until|started|stopped|compared)\b(?:(?!taken)[^,;]|, ?[0-9]{4})*"
    rf"|\b(?!{_OF_THE_PHOTO})\w+ (?:yesterday|tomorrow)"
)
_OTHER_EVENT = re.compile(
    r"\b(?:dob|born|birth|diagnosed|began|injections?|doses?|appointments?|next|last|previous(?:ly)?)\b"
)
_HAS_YEAR = re.compile(r"[0-9]{4}|[0-9][-/.][0-9]+[-/.][0-9]")
_SCORE = re.compile(r"[0-8]/8|[0-9]+/(?:16|24)|(?:[0-9]|10)/10|1/2")
_CLAUSE_END = re.compile(r"[,;()]|[.!?] | [-–—] ")


@dataclass(frozen=True)
class Caption:
    days: list[date] | None  # As `find_date` gives them, and today too if the date may be another event's.
    said: Said


def read_caption(text: str, today: date) -> Caption:
    text = text.lower()
    days = _days(find_date(_OTHER_TIME.sub("", text.replace("\n", "; ")), today), today)
    return Caption(days, _said(_OTHER_SIDE.sub("", find_date(text, today).rest)))


def _said(text: str) -> Said:
    matches = [match for pattern in _NAMINGS for match in pattern.finditer(text)]
    sides = {Side.LEFT if match["side"].startswith("l") else Side.RIGHT for match in matches}
    both = {limb for limb, pattern in _FIRST_OF_BOTH.items() if re.search(pattern, text)}
    limbs = both | {limb for match in (*matches, _ONLY_A_LIMB.fullmatch(text)) if match and (limb := _limb(match[0]))}
    if len(limbs) > 1:
        return Said()
    limb = next(iter(limbs), None)
    words = " ".join(match.groupdict().get("digits", "") for match in matches)
    spellings = zip(Digit, _DIGIT_WORDS[limb or Limb.HAND], strict=True)
    digits = frozenset(digit for digit, spelling in spellings if re.search(spelling, words))
    if both or (len(sides) > 1 and digits == {Digit.FIRST}):
        return Said(limb, None, frozenset({Digit.FIRST}))
    return Said(limb, sides.pop(), digits) if len(sides) == 1 and not _BOTH_SIDES.search(text) else Said(limb)


def _limb(words: str) -> Limb | None:
    if re.search(_FOOT, words):
        return Limb.FOOT
    return Limb.HAND if re.search(rf"{_LIMB}|{_FINGER}", words) else None


def _days(found: FoundDate, today: date) -> list[date] | None:
    """A date in a sentence, as in "injection 3 days ago", may not be the photo's: then the sender is asked."""
    if not found.days:
        return found.days
    clause = f"{_CLAUSE_END.split(found.before)[-1]} {_CLAUSE_END.split(found.after)[0]}"
    is_in_sentence = not all(re.fullmatch(_OF_THE_PHOTO, word) for word in re.findall(r"\w+", clause))
    if _SCORE.fullmatch(found.spelling):
        return None if is_in_sentence else sorted({*found.days, today})
    is_doubtful = _OTHER_EVENT.search(clause) if _HAS_YEAR.search(found.spelling) else is_in_sentence
    if not is_doubtful and not find_date(found.rest, today).days:
        return found.days
    earlier = [day for day in found.days if day < today]
    return [*earlier, today] if earlier else None
