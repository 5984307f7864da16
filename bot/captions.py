"""What a photo's caption says: a date, a hand, fingers."""

import re
from dataclasses import dataclass
from datetime import date

from bot.dates import FoundDate, find_date
from napsi_core.clinical.score import Finger, Hand

_FINGER_WORDS = {finger.value: finger for finger in Finger} | {
    "forefinger": Finger.INDEX,
    "pointer": Finger.INDEX,
    "pinky": Finger.LITTLE,
    "pinkie": Finger.LITTLE,
}
_FINGER = rf"(?:{'|'.join(_FINGER_WORDS)})(?:s| ?nails?| ?fingers?| fingernails?)?\b(?! (?:bit|better|worse))"
_FINGERS = rf"(?P<fingers>{_FINGER}(?:(?:, | | and |, and | & |/){_FINGER})*)"
_HAND = r"(?P<hand>left|right|l|r)\b"
# "Right" and "little" are everyday words, so each counts only beside another word for a hand or a finger.
_NAMINGS = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_HAND}(?: hand)?[ ,:-]+{_FINGERS}",
        rf"(?<!\ba )\b{_FINGERS}[ ,(-]+(?:of |on )?(?:the |my )?{_HAND}(?= hand|\W*$)",
        rf"\b{_HAND}[ -](?:hand|fingers|fingertips|nails|fingernails)\b",
        rf"^\W*{_HAND}\W*$",
    )
]
_OF_THE_PHOTO = (
    rf"(?:{_FINGER}|(?:taken|photo|pic|picture|hand|nail|finger|fingernail|fingertip|left|right|l|r|both|four|baseline"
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
    days: list[date] | None = None  # As `find_date` gives them, and today too if the date may be another event's.
    hand: Hand | None = None
    fingers: frozenset[Finger] = frozenset()


def read_caption(text: str, today: date) -> Caption:
    text = text.lower()
    days = _days(find_date(_OTHER_TIME.sub("", text.replace("\n", "; ")), today), today)
    rest = find_date(text, today).rest
    matches = [match for pattern in _NAMINGS for match in pattern.finditer(rest)]
    hands = {Hand.LEFT if match["hand"].startswith("l") else Hand.RIGHT for match in matches}
    words = " ".join(match.groupdict().get("fingers", "") for match in matches)
    fingers = frozenset(finger for word, finger in _FINGER_WORDS.items() if word in words)
    if re.search(r"\bthumb(?:nail)?s\b", rest) or (len(hands) == 2 and fingers == {Finger.THUMB}):
        return Caption(days, None, frozenset({Finger.THUMB}))
    if len(hands) != 1 or re.search(r"\bleft (?:and|&) right\b|\bright (?:and|&) left\b", rest):
        return Caption(days)
    return Caption(days, hands.pop(), fingers)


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
