"""What is said about a photo."""

from collections.abc import Sequence
from datetime import date

from bot.texts import lines
from napsi_core.clinical.course import Nail, Name, Visit
from napsi_core.clinical.score import Finger, Hand, NailState, Total
from napsi_core.records.tables import Photo, Problem
from napsi_core.records.visits import Hold
from napsi_core.report import wording

_RETAKE_TIPS = {
    NailState.TOENAIL: "I score fingernails only.",
    NailState.POLISH: "Take the polish off and try again.",
    NailState.PARTIAL: "Show the whole nail, from straight above.",
    NailState.TOO_SMALL: "Come closer, or send the photo as a file.",
    NailState.BLURRED: "Tap the nail to focus, and hold still.",
}
_PROBLEMS = {
    Problem.TOO_BIG: "That file is over 20 MB, the most that Telegram lets me fetch. Please send it as a photo.",
    Problem.NOT_FETCHED: "I couldn't fetch that photo from Telegram. Please send it again.",
    Problem.UNREADABLE: "I couldn't read that file.",
    Problem.NO_NAILS: "I found no nail in that photo. Try closer, from straight above, in soft light; /help has tips.",
    Problem.CRASHED: "Sorry, I couldn't score that photo, though I tried a few times. Please take another.",
    Problem.DUPLICATE: "I already have this photo, so it isn't counted again.",
}
HOLDS = {
    Hold.SCORE_ONLY: "Score only: this is filed nowhere, and I forget it within an hour.",
    Hold.WHOSE: "Whose photo is this? It is not filed until you choose.",
    Hold.AMBIGUOUS_DATE: "Which day was it taken? It is not filed until you choose.",
    Hold.FUTURE_DATE: "Its date is in the future, so I have not filed it. When was it taken?",
    Hold.IMPOSSIBLE_DATE: "I couldn't make sense of its date, so I have not filed it. When was it taken?",
}

DUPLICATE = _PROBLEMS[Problem.DUPLICATE]
FLOOD = "That's more photos than I can take at once, so I skipped the last ones. Please send those again later."
DELAYED = "This is taking longer than usual. Your photos are safe, and the results will come by themselves."
NAME_THEM = "Which fingers are these? Tap to name them, and I can follow each over time."
ONE_LIFTED = "If just one nail stays lifted, have it looked at in person."
NEW_VISIT = "Your next photo starts a new visit."
WHY = f"Where the model looked for matrix and bed signs. It shows attention, not proof. {wording.CAVEAT}"
WHY_NOT_YET = "The model was just updated. Please try again in a few minutes."
FIX_MENU = "What needs fixing? Tap a nail to rename or drop it."
WHICH_FINGERS = "Which fingers are these?"
WHICH_DAY = "When was it taken? Type a date, such as 3 March 2026."
NO_DATE = "I found no date in that. Try something like 3 March 2026."
FUTURE_DATE = "That date is in the future. When was it taken?"
WHICH_OF_TWO_DAYS = "Which day do you mean?"
DATE_UNCHANGED = "The new caption doesn't give one clear day, so the photo keeps its date. When was it taken?"
MOVE_MENU = "Whose photo is this?"
CONFIRM_DELETE_PHOTO = "Delete this photo and its scores?"
PHOTO_DELETED = "The photo and its scores are deleted."


def busy(ahead: int) -> str:
    return f"Got it. The queue is long, with {ahead} photos ahead of yours; the result will come by itself."


def problem(photo: Photo) -> str:
    return photo.problem_detail or _PROBLEMS[photo.problem or Problem.CRASHED]


def numbered(number: int, text: str) -> str:
    return f"Photo {number}: {text}"


def which_finger(nail: Nail) -> str:
    return f"{wording.nail_name(nail)}: which finger is it?"


def headline(nails: Sequence[Nail]) -> str:
    total = Total.of(nail.score for nail in nails)
    return f"NAPSI {total}{wording.review_mark(nails)}" if total.nails else "No nail could be scored"


def nail_line(nail: Nail, *, replaced: bool = False) -> str:
    score, model = nail.score, nail.reading
    text = f"{score.napsi} (matrix {len(score.matrix)}, bed {len(score.bed)})" if score else _no_score(nail)
    if nail.review:
        text += f"{', reviewed' if score else ''}; model {model.score.napsi if model.score else 'gave none'}"
    elif model.interval and model.interval[0] < model.interval[1]:
        text += f", likely {wording.span(model.interval)}"
    return f"{wording.nail_name(nail)}: {text}{' – another photo counts' if replaced else ''}"


def _no_score(nail: Nail) -> str:
    return f"no score, {wording.why_unscored(nail)}"


def warning(nails: Sequence[Nail]) -> str:
    text = wording.dark_band(nails)
    return text and f"⚠️ {text}"


def advice(photos: Sequence[Sequence[Nail]]) -> str:
    nails = [nail for shown in photos for nail in shown]
    scored = [nail for nail in nails if nail.score]
    refused = {nail.reading.state for nail in nails if not nail.score}
    small = [nail for nail in scored if not nail.reading.pits_visible]
    where = wording.nail_names(small)
    if len(photos) > 1:  # Each photo has a nail #1 of its own.
        where = ", ".join(f"photo {n}" for n, shown in enumerate(photos, 1) if any(nail in small for nail in shown))
    which = "" if len(small) == len(scored) else f"{where.capitalize()}: "
    return lines(
        *(tip for state, tip in _RETAKE_TIPS.items() if state in refused),
        f"{which}{wording.NO_PITS}" if small else "",
        ONE_LIFTED if sum(bool(nail.score and nail.score.bed) for nail in scored) == 1 else "",
    )


def retake(names: Sequence[Name]) -> str:
    return f"Retake: this replaces the earlier {fingers(names)}." if names else ""


def filed_under(day: date, *, by_camera: bool) -> str:
    return f"Filed under {wording.day(day)}, {'the date in the file' if by_camera else 'as you dated it'}."


def album_dated(photos: int, day: date) -> str:
    return f"{photos} photos of this album are now dated {wording.day(day)}. Change date again corrects one alone."


def visit_so_far(visit: Visit) -> str:
    status = f"Visit of {wording.day(visit.at)}: {wording.visit_total(visit)}."
    if not visit.missing:
        return f"{status} All ten are in. /new starts another visit."
    missing = f" Still missing: {fingers(visit.missing)}." if visit.named else ""
    return f"{status}{missing} Send more photos, or /new for another visit."


def fingers(names: Sequence[Name]) -> str:
    """Such as "left thumb, index and right hand"."""
    if set(names) == {(hand, Finger.THUMB) for hand in Hand}:
        return "left and right thumb"
    by_hand = {hand: [finger for finger in Finger if (hand, finger) in names] for hand in Hand}
    return " and ".join(
        f"{hand} {'hand' if len(some) == len(Finger) else ', '.join(some)}" for hand, some in by_hand.items() if some
    )
