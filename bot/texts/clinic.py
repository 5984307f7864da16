"""What is said about sharing, reviews and patients."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo

from bot.texts import lines, paragraphs, results
from napsi_core.clinical.course import Nail
from napsi_core.records.access import Case
from napsi_core.records.tables import Grant, GrantState, Subject
from napsi_core.report.wording import count, day

UNVERIFIED = "I don't verify anyone's identity or credentials."
LINK_DEAD = "That link has been used, has expired or was withdrawn. Please ask for a new one."
OWN_LINK = "That is your own link. Pass it on to the person it is meant for."
REQUEST_SENT = "I've asked for permission, and will show you the record once it is given."
REQUEST_REFUSED = "Your request to see a record was declined."
REQUEST_CLOSED = "That request has been answered already, or has expired. /shares shows who has access."
ALREADY_SHARED = "They have access already. /shares shows who does."
REFUSED = "Refused. This request shows them nothing."
NO_SHARES = "Nobody has access to your records. /share makes a link for a clinician."
NO_PATIENTS = (
    "No patients yet. /invite gives you a link to hand to them, and /patient CODE files photos that you take yourself."
)
CONFIRM_LEAVE = "Give up your access to this record? The patient will be told."
PATIENTS_CSV = "One row for each nail of each visit."
LEFT = "You no longer have access to this record."
PHOTOS_ASKED = "I've asked them for new photos."
PHOTOS_ASKED_ALREADY = "You asked them within the last day, so I haven't asked again."
WHICH_CODE = "Type the patient's code."
CONFIRM_DELETE_PATIENT = "Delete this patient's whole record, with its photos, scores, reviews and shares?"
PATIENT_DELETED = "The patient's record is deleted."

REVIEW_HINT = "Tap a nail to correct it, or accept all."
REVIEW_OUTDATED = "This visit has changed since you opened it, so nothing was signed. Here it is as it stands."
SIGNED = "Signed off."
SIGNED_ALREADY = "You have signed this visit already."
ASK_NOTE = "Type your note. It goes with the review when you sign off."


def subject_name(subject: Subject, reader_id: int) -> str:
    if subject.code is None:
        return subject.owner.name
    return subject.code if subject.owner_id == reader_id else f"{subject.code}, from {subject.owner.name}"


def heading(subject: Subject, reader_id: int) -> str:
    is_own = subject.code is None and subject.owner_id == reader_id
    return "👤 Your own nails" if is_own else f"👤 Patient {subject_name(subject, reader_id)}"


def _extent(grant: Grant, zone: tzinfo) -> str:
    return f"the visit of {day(grant.visit.at.astimezone(zone))}" if grant.visit else "the whole history"


def share_link(grant: Grant, link: str, lasts: timedelta, zone: tzinfo) -> str:
    return paragraphs(
        f"Send this link to the clinician who should see {_extent(grant, zone)}:",
        link,
        f"It works once, within {count(lasts.days, 'day')}. I'll show you who opened it, and they see nothing until "
        f"you allow it. {UNVERIFIED}",
    )


def request(grant: Grant, viewer: str, zone: tzinfo) -> str:
    content = "photos and scores" if grant.visit else "photos, scores and treatments, future ones too"
    return paragraphs(
        f"{viewer} asks to see {_extent(grant, zone)}: {content}.",
        f"{UNVERIFIED} Allow it only if you know who this is.",
    )


def allowed(grant: Grant, viewer: str, zone: tzinfo) -> str:
    return f"{viewer} can now see {_extent(grant, zone)}. /shares ends that at any time. Nobody is on call here."


def access_given(grant: Grant, zone: tzinfo) -> str:
    return f"You can now see {_extent(grant, zone)}. /patients lists everyone who shares with you."


def invite(link: str) -> str:
    return paragraphs(
        "Give your patients this link or QR code. It can be used any number of times, and each patient confirms "
        "before you see anything.",
        link,
    )


def share_line(number: int, grant: Grant, looks: Sequence[datetime], zone: tzinfo) -> str:
    who = grant.viewer.name if grant.viewer else "An unopened link"
    whose = f" of patient {grant.subject.code}" if grant.subject.code else ""
    state = {GrantState.ASKED: " (awaits your answer)", GrantState.ENDED: " (ended)"}.get(grant.state, "")
    times = [f"{day(local)} {local:%H:%M}" for local in (look.astimezone(zone) for look in looks[:3])]
    earlier = f", and {count(len(looks) - len(times), 'time')} before" if len(looks) > len(times) else ""
    seen = f"Looked: {', '.join(times)}{earlier}" if looks else ""
    return lines(f"{number}. {who}: {_extent(grant, zone)}{whose}{state}", seen)


def revoked(grant: Grant) -> str:
    if grant.viewer is None:
        return "The link no longer works."
    record = f"patient {grant.subject.code}" if grant.subject.code else "your record"
    return (
        f"{grant.viewer.name} has no access to {record} any more. What they have already received stays in their chat."
    )


def new_visit(when: datetime, *, warning: bool) -> str:
    return lines(f"New visit, dated {day(when)}.", "⚠️ A nail shows a dark band or blotch." if warning else "")


def nail_in_review(nail: Nail) -> str:
    return lines(results.nail_line(nail), "Tap the quadrants to mark or clear them.")


def draft_status(corrections: int, note: str) -> str:
    status = f"Your draft has {count(corrections, 'correction')}, not yet signed." if corrections else REVIEW_HINT
    return lines(status, note and f"Your note: {note}")


def note_too_long(longest: int) -> str:
    return f"Please keep the note to {longest} characters, and type it again."


def photos_wanted(clinician: str) -> str:
    return f"{clinician} asks you for new photos when you have a moment. /help shows how to take them."


def bad_code(longest: int) -> str:
    return f"Please use a code of up to {longest} characters, such as /patient A12. A code is safer than a name."


def chosen(subject: Subject | None, lasts: timedelta | None) -> str:
    action = "go to this record" if subject else "are scored only, and filed nowhere"
    if lasts is None:
        return "Your photos go to your own record."
    return f"For the next {lasts.seconds // 60} minutes your photos {action}. After that I'll ask whose they are."


def choose_patient(*, is_score_only: bool, is_lapsed: bool) -> str:
    now = "Photos now go to this record."
    if is_score_only or is_lapsed:
        now = "Photos are now scored only." if is_score_only else "No patient is chosen."
    return f"{now} Choose below, or type a code: /patient A12"


def worklist(cases: Sequence[Case], page: int, pages: int) -> str:
    return lines(
        f"{count(len(cases), 'patient')}, {sum(case.unreviewed for case in cases)} to review. Page {page} of {pages}.",
        "⚠️ dark band   🆕 not reviewed   📈 worse",
        "To search: /patients name",
    )


def matches(found: int, most_shown: int) -> str:
    if not found:
        return "No patient matches that. /patients lists them all."
    return f"{count(found, 'patient')} found{f'; here are the first {most_shown}' if found > most_shown else ''}."


def card(summary: str, warned_days: Sequence[datetime]) -> str:
    days = ", ".join(map(day, warned_days))
    return paragraphs(days and f"⚠️ Dark band or blotch, not yet reviewed: {days}", summary)


def clinician_left(clinician: str) -> str:
    return f"{clinician} has stopped following this record, and will not see new photos."


def case_label(case: Case, reader_id: int, zone: tzinfo) -> str:
    marks = "⚠️" * case.warning + "🆕" * case.unreviewed + "📈" * case.worsening
    when = day(case.at.astimezone(zone)) if case.at else "no visit yet"
    return f"{marks} {subject_name(case.subject, reader_id)} · {when}{' only' if case.visit else ''}".strip()
