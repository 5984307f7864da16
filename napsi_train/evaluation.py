"""The figures of `napsi evaluate`, as tables: title, then row, then column."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from scipy.stats import ttest_ind
from sklearn.metrics import confusion_matrix

from napsi_core.clinical.score import MAX_NAIL_SCORE, NailState
from napsi_train import metrics
from napsi_train.corpus import Photo
from napsi_train.metrics import Figure
from napsi_train.spreadsheet import REQUIRED, read_rows
from napsi_train.trials import Case, Trial, cases_of

Cells = dict[str, Figure | float | None]
Table = dict[str, Cells]

SCORES = range(MAX_NAIL_SCORE + 1)
AGREEMENT = {
    "within one": metrics.within_one,
    "macro within one": metrics.macro_within_one,
    "mean error": metrics.mean_error,
    "ICC": metrics.icc,
}
WIDTH_BANDS = ((60, "under 60 px"), (120, "60–119 px"), (np.inf, "120 px and more"))
REFUSALS = {"toe": NailState.TOENAIL, "polish": NailState.POLISH, "partial": NailState.PARTIAL}


def evaluate(trials: list[Trial]) -> dict[str, Table]:
    cases = cases_of(trials)
    readable = [case for case in cases if case.label.readable and case.label.counts is not None]
    by_labeller = _by(readable, lambda case: "labelled by a person" if case.photo.by_person else "model-labelled")
    subsets = by_labeller | _by(readable, _width_band) | _by(readable, lambda case: _skin(case.photo))
    return {
        "Finding whole fingernails": _finding(trials),
        "Pictures with no nail": _empty(trials),
        "NAPSI": {name: _agreement(subset) for name, subset in subsets.items()},
        "Best constant answer": {name: _constant(subset) for name, subset in by_labeller.items()},
        "Interval": {name: _interval(subset) for name, subset in by_labeller.items()},
        **{f"Confusion, {name} (label down, score across)": _confusion(each) for name, each in by_labeller.items()},
        "Refusals": _refusals(cases),
        "Dark band or blotch": _pigment(trials, cases),
    }


def _by(cases: Iterable[Case], key: Callable[[Case], str | None]) -> dict[str, list[Case]]:
    subsets = defaultdict(list)
    for case in cases:
        if name := key(case):
            subsets[name].append(case)
    return dict(sorted(subsets.items()))


def _share(cases: Iterable[Case], holds: Callable[[Case], bool]) -> Figure | None:
    return Figure.mean([(case.group, holds(case)) for case in cases])


def _width_band(case: Case) -> str | None:
    plate = case.label.plate or (case.nail and case.nail.plate)
    return next(name for limit, name in WIDTH_BANDS if plate.width < limit) if plate else None


def _skin(photo: Photo) -> str | None:
    return f"{photo.details['skin']} skin" if "skin" in photo.details else None


def _finding(trials: list[Trial]) -> Table:
    subsets = defaultdict(list)
    for trial in trials:
        if trial.photo.nails and not trial.photo.is_crop:
            subsets["clinical photos" if trial.photo.clinical else trial.photo.source].append(trial)
    table: Table = {}
    for name, subset in sorted(subsets.items()):
        whole = [case for case in cases_of(subset) if case.label.whole_fingernail]
        table[name] = {"recall": _share(whole, lambda case: case.answer is not None)}
        if complete := [trial for trial in subset if trial.photo.complete]:
            hits = [(t.photo.group, n in t.matches.values()) for t in complete for n in range(len(t.answers))]
            half, strict = mean_average_precision(complete)
            table[name] |= {"precision": Figure.mean(hits), "mAP 0.5": half, "mAP 0.5–0.95": strict}
        if diseased := [case for case in whole if case.label.napsi]:
            table[f"{name}, nails with a sign"] = {"recall": _share(diseased, lambda case: case.answer is not None)}
    return table


def mean_average_precision(trials: list[Trial]) -> tuple[float, float]:
    labelled = ([nail.box for nail in trial.photo.nails if nail.box] for trial in trials)
    found = ([(answer.box, answer.confidence) for answer in trial.answers] for trial in trials)
    return metrics.mean_average_precision(list(zip(labelled, found, strict=True)))


def _empty(trials: list[Trial]) -> Table:
    empty = [trial for trial in trials if trial.photo.complete and not trial.photo.nails]
    return {
        source: {
            "no score": Figure.mean([(t.photo.group, all(a.counts is None for a in t.answers)) for t in subset]),
            "nothing found": Figure.mean([(t.photo.group, not t.answers) for t in subset]),
        }
        for source in sorted({trial.photo.source for trial in empty})
        for subset in [[trial for trial in empty if trial.photo.source == source]]
    }


def _scored(cases: list[Case]) -> tuple[list[str], list[int], list[int]]:
    scored = [case for case in cases if case.napsi is not None]
    return [case.group for case in scored], [c.label.napsi or 0 for c in scored], [c.napsi or 0 for c in scored]


def agreement(groups: list[str], labels: list[int], scores: list[int]) -> Cells:
    return {name: Figure.of(statistic, groups, labels, scores) for name, statistic in AGREEMENT.items()}


def _agreement(cases: list[Case]) -> Cells:
    return {"scored": _share(cases, lambda case: case.napsi is not None), **agreement(*_scored(cases))}


def _constant(cases: list[Case]) -> Cells:
    """What always giving one answer would reach on the same nails: "within one" alone is easy to fake."""
    groups, labels, _ = _scored(cases)
    if not labels:
        return {}
    best = max(SCORES, key=lambda score: metrics.within_one(np.array(labels), np.array(score)))
    return {"answer": best, **agreement(groups, labels, [best] * len(labels))}


def _interval(cases: list[Case]) -> Cells:
    given = [(case, span) for case in cases if case.nail and (span := case.nail.reading.interval)]
    return {
        "holds the label": Figure.mean([(c.group, low <= (c.label.napsi or 0) <= high) for c, (low, high) in given]),
        "mean width": Figure.mean([(case.group, high - low) for case, (low, high) in given]),
    }


def _confusion(cases: list[Case]) -> Table:
    _, labels, scores = _scored(cases)
    rows = confusion_matrix(labels, scores, labels=SCORES).tolist() if labels else []
    return {str(label): {str(score): count for score, count in enumerate(row)} for label, row in enumerate(rows)}


def _refusals(cases: list[Case]) -> Table:
    table: Table = {}
    for flag, state in REFUSALS.items():
        flagged = [case for case in cases if flag in case.label.flags]
        found = [(case.group, case.nail.reading.state) for case in flagged if case.nail]
        table[state] = {
            "not scored, of all": _share(flagged, lambda case: case.napsi is None),
            "not scored, of those found": Figure.mean([(g, given is not NailState.SCORED) for g, given in found]),
            "given this reason, of those found": Figure.mean([(group, given is state) for group, given in found]),
        }
    return table


def _pigment(trials: list[Trial], cases: list[Case]) -> Table:
    found = [(case, case.nail.reading.pigment) for case in cases if case.nail]
    clear = [(case, flagged) for case, flagged in found if "pigment" not in case.label.flags]
    hands = [(t.photo.group, a.nail.reading.pigment) for t in trials if t.photo.bare_hand for a in t.answers if a.nail]
    subsets = {
        "nails with one": [(case.group, flagged) for case, flagged in found if "pigment" in case.label.flags],
        "healthy nails": hands
        + [(c.group, flag) for c, flag in clear if c.label.napsi == 0 or c.label.presumed_healthy],
        "other diseased nails": [(case.group, flagged) for case, flagged in clear if case.label.napsi],
    }
    return {name: {"flagged": Figure.mean(subset)} for name, subset in subsets.items()}


def read_ratings(sheet: Path, photos: list[Photo]) -> dict[str, dict[tuple[str, int], int]]:
    """Each rater's NAPSI by file and nail index."""
    known = {photo.file.casefold(): photo for photo in photos}
    ratings: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)
    for row in read_rows(sheet, (*REQUIRED, "rater")):
        photo = known.get(row.file.casefold())
        if photo is None or not row["rater"]:
            raise row.error("the rater is missing" if photo else f"{row['file']!r} is not one of the labelled photos")
        key = photo.file, 0 if len(photo.nails) == 1 else row.whole_number("nail", 1, len(photo.nails)) - 1
        if key in ratings[row["rater"]]:
            raise row.error(f"{row['rater']} has scored this nail before")
        ratings[row["rater"]][key] = sum(row.counts)
    return ratings


def against_raters(trials: list[Trial], ratings: dict[str, dict[tuple[str, int], int]]) -> Table:
    """Welch's t-test on each group's share of nails within one point, over the nails that both scored."""
    table: Table = {}
    for rater, scores in sorted(ratings.items()):
        hits = defaultdict(list)
        for trial in trials:
            for index, (label, answer) in enumerate(trial.pairs()):
                rating, napsi = scores.get((trial.photo.file, index)), answer.napsi if answer else None
                if rating is not None and napsi is not None and label.napsi is not None:
                    hits[trial.photo.group].append((abs(rating - label.napsi) <= 1, abs(napsi - label.napsi) <= 1))
        table[rater] = {
            name: Figure.mean([(group, hit[side]) for group, each in hits.items() for hit in each])
            for side, name in enumerate(("rater within one", "model within one"))
        }
        if len(hits) > 1:
            theirs, ours = np.array([np.mean(each, axis=0) for each in hits.values()]).T
            test = ttest_ind(ours, theirs, equal_var=False)
            table[rater] |= {"t": float(test.statistic), "p": float(test.pvalue)} if np.isfinite(test.statistic) else {}
    return table
