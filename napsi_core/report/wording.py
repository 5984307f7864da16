"""The phrases that pictures, documents and messages share. All are plain text."""

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import date

from napsi_core.clinical.course import Change, Nail, Name, Verdict, Visit
from napsi_core.clinical.score import MAX_NAIL_SCORE, NailState, Sign

CAVEAT = "An automatic estimate, not clinically validated, not a diagnosis."
DARK_BAND = "A dark band or blotch is not a psoriasis sign and needs a look in person, whatever the score."
NO_PITS = "Too small to show pits, so the matrix score may be low. Come closer."
NOT_COMPARABLE = "No change can be given: these visits share no named nail that was scored in the same way."

REASONS = {
    NailState.TOENAIL: "toenail",
    NailState.POLISH: "nail polish",
    NailState.PARTIAL: "partly hidden",
    NailState.TOO_SMALL: "too small",
    NailState.BLURRED: "blurred",
}
SIGN_NAMES = {
    Sign.PITTING: "pitting",
    Sign.LEUKONYCHIA: "white spots",
    Sign.RED_LUNULA: "red spots in the lunula",
    Sign.CRUMBLING: "crumbling",
    Sign.ONYCHOLYSIS: "lifting (onycholysis)",
    Sign.OIL_DROP: "oil drop",
    Sign.HYPERKERATOSIS: "thickening under the nail",
    Sign.SPLINTER: "splinter haemorrhage",
}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def finger_name(name: Name) -> str:
    return " ".join(name).capitalize()


def nail_name(nail: Nail) -> str:
    """Such as "Left ring", or "Nail #2" while hand or finger is unknown."""
    return finger_name(nail.name) if nail.name else f"{(nail.finger or 'nail').capitalize()} #{nail.number}"


def nail_names(nails: Iterable[Nail]) -> str:
    return ", ".join(nail_name(nail).lower() for nail in nails)


def span(interval: tuple[int, int]) -> str:
    low, high = interval
    return str(low) if low == high else f"{low}–{high}"


def dark_band(nails: Iterable[Nail]) -> str:
    """The warning for those of the nails that need it, or nothing. No review and no refusal silences it."""
    names = nail_names(nail for nail in nails if nail.reading.pigment)
    return f"{names.capitalize()}: {DARK_BAND[0].lower()}{DARK_BAND[1:]}" if names else ""


def why_unscored(nail: Nail) -> str:
    return "struck out in review" if nail.review else REASONS[nail.reading.state]


def unnamed_mean(visit: Visit) -> str:
    """What stands in for the total while no scored nail has a name: a sum might hold the same finger twice."""
    if not (total := visit.total).nails or any(nail.score for nail in visit.named.values()):
        return ""
    return f"{count(total.nails, 'unnamed nail')}, mean {total.napsi / total.nails:.1f} of {MAX_NAIL_SCORE}"


def visit_total(visit: Visit) -> str:
    if not visit.total.nails:
        return "no nail scored"
    text = f"{unnamed_mean(visit) or visit.total}{review_mark(visit.counted)}"
    left_out = sum(bool(nail.score) for nail in visit.listed) - visit.total.nails
    return f"{text}, and {count(left_out, 'unnamed nail')} not counted" if left_out else text


def review_mark(nails: Sequence[Nail]) -> str:
    reviewed = [bool(nail.review) for nail in nails if nail.score or nail.review]
    return "" if not any(reviewed) else " (reviewed)" if all(reviewed) else " (partly reviewed)"


def verdict(change: Change, *, from_baseline: bool = False) -> str:
    """Such as "32 → 14, better by 56% (NAPSI-50)". A response is only ever counted from the baseline."""
    text = f"{change.before} → {change.after}, {change.verdict}"
    if change.verdict is Verdict.NO_CLEAR_CHANGE:
        return text
    if change.verdict is Verdict.WORSE:
        return f"{text} by {change.points} points"
    response = f" (NAPSI-{change.response})" if from_baseline and change.response else ""
    return f"{text} by {change.percent}%{response}"


def basis(change: Change) -> str:
    """Which nails and which scores were compared, and what counts as noise over them."""
    reviewed = sum(nail.reviewed for nail in change.nails)
    bed_only = sum(nail.bed_only for nail in change.nails)
    if reviewed == len(change.nails):
        scores = "reviewed scores"
    elif reviewed:
        scores = f"reviewed scores for {reviewed}, the model's for {len(change.nails) - reviewed}"
    else:
        scores = "the model's scores"
    bed = f"; bed alone for {bed_only} (pits visible in one photo only)" if bed_only else ""
    noise = f"Under {math.ceil(change.threshold)} points may be noise."
    return f"Same {count(len(change.nails), 'nail')}, {scores}{bed}. {noise}"


def wrap(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Lines that each fit, broken at spaces where there are any."""
    lines = [""]
    for word in text.split():
        if lines[-1] and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
        elif fits(word):
            lines.append(word)
        else:
            lines.append("")
            for letter in word:
                if fits(lines[-1] + letter):
                    lines[-1] += letter
                else:
                    lines.append(letter)
    return [line for line in lines if line] or [""]
