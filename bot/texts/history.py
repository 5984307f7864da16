"""What is said about visits, trends and treatments."""

from collections.abc import Sequence
from datetime import date

from bot.texts import lines, paragraphs, results
from napsi_core.clinical.course import Change, Course, Visit
from napsi_core.records.tables import Treatment
from napsi_core.report import wording

NO_VISITS = "No visits yet. Send a photo of the nails to begin."
ONE_VISIT = "Comparing takes two visits. Old photos count too: send them with their date as the caption."
CHOOSE_VISIT = "Tap a visit to see it, make it the baseline, share it or delete it."
CHOOSE_FIRST, CHOOSE_SECOND = "Compare which visit…", "…with which?"
VISIT_DELETED = "The visit is deleted."
REPORT = f"One page to take to an appointment. {wording.CAVEAT}"
AWAITS_REVIEW = "This visit awaits a clinician's review. Nobody is on call: if it's urgent, see a doctor."

TREATMENT_HELP = "Tap a button, or type it in one go: /treatment started methotrexate 3 March"
TREATMENT_FUTURE = "That date is in the future, so I noted nothing. Tell me once it has happened."
TREATMENT_BAD_DATE = "I couldn't make sense of that date, so I noted nothing. Type it like this: cream 3 March 2026"
ONE_TREATMENT = "I note one start or stop at a time, so I noted nothing. Type the first: stopped cream 3 March"


def summary(course: Course) -> str:
    latest, last, baseline = course.latest, course.since_last(), course.since_baseline()
    if latest is None:
        return NO_VISITS
    is_one_change = last and baseline and last.earlier.id == baseline.earlier.id
    changes = [] if is_one_change else [_change("Since the last visit", last) if last else _no_change(course)]
    if baseline:
        since = "Since the last visit, the baseline" if is_one_change else "Since baseline"
        changes.append(_change(since, baseline, from_baseline=True))
    elif last and course.baseline and course.baseline.id != latest.id:
        changes.append("No nail can be compared with the baseline. /visits lets you choose another.")
    if course.mixes_models:
        changes.append("The model was updated, and I'm scoring the earlier visits again. Try /history in a minute.")
    headline = f"Latest, {wording.day(latest.at)}: {wording.visit_total(latest)}."
    return paragraphs(headline, results.warning(course.visits[-1].nails), *changes, wording.CAVEAT)


def _no_change(course: Course) -> str:
    if sum(bool(visit.total.nails) for visit in course.visits) == 1:
        return "A change can be given from the second visit on. Every four weeks is enough; /remind can nudge you."
    return wording.NOT_COMPARABLE


def _change(since: str, change: Change, *, from_baseline: bool = False) -> str:
    verdict = wording.verdict(change, from_baseline=from_baseline)
    return lines(f"{since} ({wording.day(change.earlier.at)}): {verdict}.", wording.basis(change))


def comparison(pair: Course) -> str:
    earlier, later = pair.visits
    change = Change.between(earlier, later, pair.sigma)
    dates = f"{wording.day(earlier.at)} against {wording.day(later.at)}"
    if change is None:
        return paragraphs(f"{dates}. {wording.NOT_COMPARABLE}", wording.CAVEAT)
    verdict = wording.verdict(change, from_baseline=pair.baseline_id == earlier.id)
    return paragraphs(lines(f"{dates}: {verdict}.", wording.basis(change)), wording.CAVEAT)


def visit_label(visit: Visit, *, is_baseline: bool) -> str:
    return f"{wording.day(visit.at)} · {wording.visit_total(visit)}{' · baseline' if is_baseline else ''}"


def visit(shown: Visit, status: str) -> str:
    return paragraphs(
        f"Visit of {wording.day(shown.at)}: {wording.visit_total(shown)}",
        lines(*map(results.nail_line, shown.listed)),
        results.warning(shown.nails),
        status,
        wording.CAVEAT,
    )


def reviewed_by(shown: Visit) -> str:
    reviews = [nail.review for nail in shown.nails if nail.review]
    last = max(reviews, key=lambda review: review.at, default=None)
    signature = f"Reviewed by {last.reviewer} on {wording.day(last.at)}, {last.at:%H:%M}." if last else ""
    return lines(signature, shown.note and f"Note: {shown.note}")


def baseline_set(day: date) -> str:
    return f"The visit of {wording.day(day)} is now the baseline."


def confirm_delete_visit(day: date) -> str:
    return f"Delete the visit of {wording.day(day)}, with its photos, scores and reviews?"


def ask_treatment(*, stopped: bool) -> str:
    return f"What was {'stopped' if stopped else 'started'}, and when? For example: methotrexate 3 March"


def treatment_name_needed(longest: int) -> str:
    return f"Please give the treatment a name of up to {longest} characters, and type it again: methotrexate 3 March"


def treatment(entry: Treatment) -> str:
    when = wording.day(entry.day) if entry.day else "Date not chosen"
    return f"{when}: {'stopped' if entry.stopped else 'started'} {entry.name}"


def treatment_noted(entry: Treatment) -> str:
    return f"Noted. {treatment(entry)}\nIt is marked in /history."


def treatment_day_question(entry: Treatment) -> str:
    return f"{entry.name}: which day do you mean?"


def treatments(entries: Sequence[Treatment]) -> str:
    return paragraphs(lines(*map(treatment, entries)) or "No treatments noted yet.", TREATMENT_HELP)
