"""The words for a change, alike in the chat, the pictures and the PDF. The rules are in `clinical/changes.py`."""

from collections.abc import Iterator
from typing import NamedTuple

from napsi_core.clinical import responses
from napsi_core.clinical.changes import Change, Verdict
from napsi_core.clinical.course import Course
from napsi_core.clinical.sites import Limb
from napsi_core.clinical.visits import Visit
from napsi_core.language import N_, _, day, ngettext
from napsi_core.report import wording

NOT_COMPARABLE = N_("No change can be given: these visits share no named nail that was scored in the same way.")
_SINCE_BASELINE = N_("Since baseline ({day}): {verdict}.")
_MOST_TREATMENTS = 3  # The latest few: people seldom note that they have stopped one.


class Statement(NamedTuple):
    claim: str
    basis: str = ""  # The small print.


def verdict(change: Change, *, from_baseline: bool = False) -> str:
    """Such as "32 → 14, better by 56% (NAPSI-50)". A response is only ever counted from a baseline."""
    level = responses.level(change) if from_baseline else None
    low, high = (f"{end:+}".replace("-", "−") if end else "0" for end in change.range)
    text = _verdict(change).format(
        before=change.counted.before,
        after=change.counted.after,
        percent=change.percent,
        points=change.points,
        low=low,
        high=high,
    )
    return _("{verdict} (NAPSI-{level})").format(verdict=text, level=level) if level else text


def _verdict(change: Change) -> str:
    points = change.points or 0
    match change.verdict:
        case Verdict.BETTER if change.may_be_larger:
            return _("{before} → {after}, better by at least {percent}%")
        case Verdict.BETTER:
            return _("{before} → {after}, better by {percent}%")
        case Verdict.WORSE if change.may_be_larger:
            return ngettext(
                "{before} → {after}, worse by at least {points} point",
                "{before} → {after}, worse by at least {points} points",
                points,
            )
        case Verdict.WORSE:
            return ngettext(
                "{before} → {after}, worse by {points} point", "{before} → {after}, worse by {points} points", points
            )
        case Verdict.NO_CLEAR_CHANGE:
            return _("{before} → {after}, no clear change")
        case Verdict.CANT_TELL:
            return _("{before} → {after}, can't tell: the change is between {low} and {high}")
        case Verdict.AWAITS_REVIEW if change.to_review == [change.earlier]:
            return _("{before} → {after}, no verdict until the earlier visit is reviewed too")
        case Verdict.AWAITS_REVIEW if change.to_review == [change.later]:
            return _("{before} → {after}, no verdict until the later visit is reviewed too")
        case _:
            return _("{before} → {after}, no verdict until both visits are fully reviewed")


def basis(change: Change) -> str:
    """Which nails and scores were compared, what counts as noise over them, and what the photos leave open."""
    pairs, clear = change.counted.pairs, change.counted.least_clear
    if change.limb is Limb.HAND:
        same = ngettext("Same {count} nail, {scores}.", "Same {count} nails, {scores}.", len(pairs))
    else:
        same = ngettext("Same {count} toenail, {scores}.", "Same {count} toenails, {scores}.", len(pairs))
    reviewed = [nail.review is not None for pair in pairs for nail in (pair.earlier, pair.later)]
    if any(reviewed):
        scores = _("reviewed scores") if all(reviewed) else _("reviewed scores where there are any")
    else:
        scores = _("the model's scores")
    noise = ngettext("Under {points} point may be noise.", "Under {points} points may be noise.", clear)
    return " ".join([same.format(count=len(pairs), scores=scores), noise.format(points=clear), *_doubts(change)])


def _doubts(change: Change) -> Iterator[str]:
    if change.verdict is Verdict.BETTER and change.left_out:
        yield _("Not compared: {nails}.").format(nails=wording.nail_names(change.left_out))
    if change.verdict is Verdict.AWAITS_REVIEW:
        yield _("The model's scores alone don't bear out the reviewed ones.")
    elif change.verdict is Verdict.CANT_TELL and (nails := change.to_retake):
        yield _("Pits may be hidden, so please photograph again: {nails}.").format(nails=wording.nail_names(nails))
        yield from wording.flaw_tips(nails)
    elif change.verdict is Verdict.CANT_TELL:
        yield _("The earlier photo can't show pits, so its score may be too low.")
    elif any(pair.later.hides_pits for pair in change.counted.pairs):
        yield _("The later photo can't show pits on every nail, so some signs may be hidden.")
        if change.verdict is Verdict.BETTER and change.to_retake:
            yield _("A lower matrix score on those nails is not counted as better.")


def between(course: Course, earlier: Visit, later: Visit, limb: Limb) -> Statement:
    change = Change.between(earlier, later, limb, course.sigma)
    if change is None:
        return Statement(str(NOT_COMPARABLE))
    return Statement(verdict(change, from_baseline=course.is_baseline(earlier, limb)), basis(change))


def since_baseline(course: Course, limb: Limb) -> Statement | None:
    change = course.since_baseline(limb)
    return _since(str(_SINCE_BASELINE), change, from_baseline=True) if change else None


def course_of(course: Course, limb: Limb) -> list[Statement]:
    """All that can be said of a limb's latest visit: against the last, the baseline, and each treatment's start."""
    statements: list[Statement] = []
    for claim, small_print in (*_changes(course, limb), *_responses(course, limb)):
        is_repeated = bool(statements) and small_print == statements[-1].basis
        if is_repeated:  # Once, under both.
            statements[-1] = Statement(statements[-1].claim)
        statements.append(Statement(claim, small_print))
    return statements


def _changes(course: Course, limb: Limb) -> Iterator[Statement]:
    last, baseline, latest = course.since_last(limb), course.baseline(limb), course.latest(limb)
    if last is None:
        is_first = len(course.scored(limb)) == 1
        yield Statement(_("A change can be given from the second visit on.") if is_first else str(NOT_COMPARABLE))
        return
    is_previous = last.earlier is course.scored(limb)[-2]
    if last.earlier is baseline:
        both = _("Since the last visit, the baseline ({day}): {verdict}.")
        yield _since(both if is_previous else str(_SINCE_BASELINE), last, from_baseline=True)
    else:
        previous = _("Since the last visit ({day}): {verdict}.")
        further_back = _("Since the last visit with these nails ({day}): {verdict}.")
        yield _since(previous if is_previous else further_back, last, from_baseline=False)
        if statement := since_baseline(course, limb):
            yield statement
        elif baseline is latest:
            yield Statement(_("The latest visit is the baseline."))
        elif baseline:
            yield Statement(_("No nail can be compared with the baseline ({day}).").format(day=day(baseline.day)))


def _since(sentence: str, change: Change, *, from_baseline: bool) -> Statement:
    claim = sentence.format(day=day(change.earlier.day), verdict=verdict(change, from_baseline=from_baseline))
    return Statement(claim, basis(change))


def _responses(course: Course, limb: Limb) -> Iterator[Statement]:
    for response in responses.responses(course, limb)[-_MOST_TREATMENTS:]:
        change, weeks = response.change, response.weeks
        if weeks is None:
            continue
        if change:
            sentence = ngettext(
                "After {weeks} week of {treatment}, against {day}: {verdict}.",
                "After {weeks} weeks of {treatment}, against {day}: {verdict}.",
                weeks,
            )
            result = {"day": day(change.earlier.day), "verdict": verdict(change, from_baseline=True)}
            yield Statement(sentence.format(weeks=weeks, treatment=response.treatment, **result), basis(change))
        else:
            if response.first:
                sentence = _("The effect of {treatment} is unknown: the visit at its start has no nail to compare.")
            else:
                sentence = _("The effect of {treatment} is unknown: these nails have no visit near its start ({day}).")
            yield Statement(sentence.format(treatment=response.treatment, day=day(response.start)))
