"""What a photo's caption says: a date, a hand, fingers."""

import re
from dataclasses import dataclass
from datetime import date

from bot.dates import find_date
from napsi_core.napsi import Finger, Hand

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
# "Worse than 3 weeks ago", "itchy since March 3" and "it hurt yesterday" don't date the photo.
_OTHER_TIME = re.compile(
    r"\b(?:than|since|until|started|stopped|compared)\b(?:[^,;\n]|, ?[0-9]{4})*"
    rf"|\b(?!taken|from|photo|hand|nail|finger|left|right|{_FINGER})\w+ (?:yesterday|tomorrow)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Caption:
    days: list[date] | None = None  # As `find_date` gives them.
    hand: Hand | None = None
    fingers: frozenset[Finger] = frozenset()


def read_caption(text: str, today: date) -> Caption:
    days, _ = find_date(_OTHER_TIME.sub("", text), today)
    rest = find_date(text, today)[1].lower()
    matches = [match for pattern in _NAMINGS for match in pattern.finditer(rest)]
    hands = {Hand.LEFT if match["hand"].startswith("l") else Hand.RIGHT for match in matches}
    words = " ".join(match.groupdict().get("fingers", "") for match in matches)
    fingers = frozenset(finger for word, finger in _FINGER_WORDS.items() if word in words)
    if re.search(r"\bthumb(?:nail)?s\b", rest) or (len(hands) == 2 and fingers == {Finger.THUMB}):
        return Caption(days, None, frozenset({Finger.THUMB}))
    if len(hands) != 1 or re.search(r"\bleft (?:and|&) right\b|\bright (?:and|&) left\b", rest):
        return Caption(days)
    return Caption(days, hands.pop(), fingers)
