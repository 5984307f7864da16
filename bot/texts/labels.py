"""The words on buttons."""

from collections.abc import Sequence

from napsi_core.clinical.course import Nail, Name
from napsi_core.clinical.score import Finger, Hand
from napsi_core.report.wording import finger_name, nail_name

AGREE = "I agree"
CANCEL = "Cancel"
BACK = "Back"
DONE = "Done"
DELETE = "Yes, delete"
DELETE_ALL = "Yes, delete everything"
RESEARCH_ON, RESEARCH_OFF = "Allow training on my reviewed nails", "Stop training on my nails"
REMIND_ON, REMIND_OFF = "Remind me every 4 weeks", "Stop reminders"

WHY = "Why?"
FIX = "Fix"
SHARE_VISIT = "Share visit"
OTHER_HAND = "Other hand"
NAME_FINGERS = "Name fingers"
OTHER_FINGERS = "Other fingers"
NOT_A_NAIL = "Not a nail"
UNDO = "Undo retake"
CHANGE_DATE = "Change date"
TODAY = "It's from today"
MOVE = "Move"
OTHER_CODE = "Another patient"
MY_NAILS = "My own nails"
SCORE_ONLY = "Score only"
DELETE_PHOTO = "Delete photo"

RANGES = {3: "3 months", 12: "1 year", 0: "All"}
HISTORY = "History"
VISITS = "Visits"
COMPARE = "Compare"
OTHER_VISITS = "Choose other visits"
PDF = "PDF"
BASELINE = "Make baseline"
DELETE_VISIT = "Delete visit"
STARTED, STOPPED = "Started…", "Stopped…"
REMOVE = "Remove"
TREATMENTS = "All treatments"

ALLOW, REFUSE = "Allow", "Refuse"
NEW_INVITE = "Replace this link"
SHARE_ALL = "Share history"
REVIEW, REVIEW_AGAIN = "Review", "Review again"
ACCEPT_ALL, SIGN = "Accept all and sign", "Sign off"
NOTE = "Add note"
STRIKE, UNSTRIKE = "Strike out", "Score as 0"
PREVIOUS_NAIL, NEXT_NAIL = "◀ Nail", "Nail ▶"
LATEST_VISIT = "Latest visit"
ASK_PHOTOS = "Ask for photos"
LEAVE, YES_LEAVE = "Stop following", "Yes, stop following"
FILE_HERE = "File photos here"
FILE_WAITING = "File the last photo here"
DELETE_PATIENT = "Delete record"
PATIENTS_CSV = "CSV of all"


def naming(names: Sequence[Name]) -> str:
    hands, fingers = {hand for hand, _ in names}, [finger for _, finger in names]
    if len(hands) == len(Hand):
        return "Both thumbs" if set(fingers) == {Finger.THUMB} else "Both hands"
    if len(names) == 1:
        return finger_name(names[0])
    hand, ordered = hands.pop().capitalize(), [finger for finger in Finger if finger in fingers]
    return f"{hand} hand" if len(names) > 3 else f"{hand} {ordered[0]}–{ordered[-1]}"


def photo(number: int) -> str:
    return f"Photo {number}"


def for_photo(number: int, label: str) -> str:
    return f"{number}: {label}"


def restore(number: int) -> str:
    return f"Restore #{number}"


def nail_with_score(nail: Nail) -> str:
    return f"{nail_name(nail)}: {nail.score.napsi if nail.score else '–'}"


def quadrant(part: str, number: int, is_marked: bool) -> str:
    return f"{'☑' if is_marked else '☐'} {part.capitalize()} {number}"


def remove(name: str) -> str:
    return f"Remove {name}"


def revoke(number: int) -> str:
    return f"Revoke {number}"
