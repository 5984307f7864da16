"""The figures of `napsi evaluate`, as tables: title, then row, then column."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import ceil

import numpy as np
from sklearn.metrics import confusion_matrix

from napsi_core.clinical.score import MAX_NAIL_SCORE, NailState
from napsi_core.clinical.sites import Digit, Limb, Side, Site
from napsi_train import metrics
from napsi_train.metrics import Figure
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
REFUSALS = {"polish": NailState.POLISH, "partial": NailState.PARTIAL, "unreadable": NailState.BLURRED}
ENOUGH_TO_NAME = 4  # Nails in view.


def evaluate(trials: list[Trial]) -> dict[str, Table]:
    cases = cases_of(trials)
    readable = [case for case in cases if case.label.readable and case.label.readings]
    fingers, toes = ([case for case in readable if case.label.limb is limb] for limb in Limb)
    by_labeller = _by(fingers, lambda case: "labelled by a person" if case.photo.by_person else "model-labelled")
    subsets = by_labeller | _by(fingers, _width_band) | _by(fingers, _skin) | _by(fingers, _source)
    main = by_labeller | _by(toes, lambda _: "toenails")
    clear = [case for case in readable if case.label.napsi == 0]
    return {
        "Finding whole fingernails": _finding(trials, Limb.HAND),
        "Finding whole toenails": _finding(trials, Limb.FOOT),
        "Pictures with no nail": _empty(trials),
        "NAPSI": {name: _agreement(subset) for name, subset in subsets.items()},
        "NAPSI of toenails": {
            name: _agreement(subset) for name, subset in (_by(toes, lambda _: "all") | _by(toes, _source)).items()
        },
        "Best constant answer": {name: _constant(subset) for name, subset in main.items()},
        "Interval": {name: _interval(subset) for name, subset in main.items()},
        **{f"Confusion, {name} (label down, score across)": _confusion(each) for name, each in main.items()},
        "Clear nails": {name: _clear(subset) for name, subset in (_by(clear, _source) | _by(clear, _skin)).items()},
        "Real retakes": {name: _retakes(subset) for name, subset in _by(cases, _source).items()},
        "Finger or toe": _limbs(cases),
        "Names": _names(cases),
        "Refusals": _refusals(cases),
        "Dark band or blotch": _pigment(trials, cases),
    }


def _by(cases: Iterable[Case], key: Callable[[Case], str | None]) -> dict[str, list[Case]]:
    subsets = defaultdict(list)
    for case in cases:
        if name := key(case):
            subsets[name].append(case)
    return dict(sorted(subsets.items()))


def _share(cases: Iterable[Case], holds: Callable[[Case], object]) -> Figure | None:
    return Figure.mean([(case.group, bool(holds(case))) for case in cases])


def _width_band(case: Case) -> str | None:
    plate = case.label.plate or (case.nail and case.nail.plate)
    return next(name for limit, name in WIDTH_BANDS if plate.width < limit) if plate else None


def _skin(case: Case) -> str | None:
    return f"{case.photo.details['skin']} skin" if "skin" in case.photo.details else None


def _source(case: Case) -> str:
    return f"from {case.photo.source}"


def _finding(trials: list[Trial], limb: Limb) -> Table:
    subsets = defaultdict(list)
    for trial in trials:
        if any(nail.limb is limb for nail in trial.photo.nails) and not trial.photo.is_crop:
            subsets["clinical photos" if trial.photo.clinical else trial.photo.source].append(trial)
    table: Table = {}
    for name, subset in sorted(subsets.items()):
        whole = [case for case in cases_of(subset) if case.label.limb is limb and case.label.surely_not("partial")]
        table[name] = {"recall": _share(whole, lambda case: case.answer)}
        if complete := [trial for trial in subset if trial.photo.complete]:
            hits = [(t.photo.group, n in t.matches.values()) for t in complete for n in range(len(t.answers))]
            half, strict = mean_average_precision(complete)
            table[name] |= {"precision": Figure.mean(hits), "mAP 0.5": half, "mAP 0.5–0.95": strict}
        if diseased := [case for case in whole if case.label.napsi]:
            table[f"{name}, nails with a sign"] = {"recall": _share(diseased, lambda case: case.answer)}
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


def _scored(cases: list[Case]) -> tuple[list[str], list[float], list[int]]:
    scored = [case for case in cases if case.napsi is not None]
    return [case.group for case in scored], [c.label.napsi or 0 for c in scored], [c.napsi or 0 for c in scored]


def agreement(groups: list[str], labels: Sequence[float], scores: Sequence[float]) -> Cells:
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
    rows = confusion_matrix(list(map(ceil, labels)), scores, labels=SCORES).tolist() if labels else []
    return {str(label): {str(score): count for score, count in enumerate(row)} for label, row in enumerate(rows)}


def _clear(cases: list[Case]) -> Cells:
    scored = [case for case in cases if case.napsi is not None]
    return {
        "scored": _share(cases, lambda case: case.napsi is not None),
        "score 0, of those": _share(scored, lambda case: case.napsi == 0),
        "pits visible, of those": _share(scored, lambda case: case.nail and case.nail.reading.pits_visible),
    }


def _retakes(cases: list[Case]) -> Cells:
    scores = defaultdict(list)
    for case in cases:
        if case.napsi is not None and (nail := case.photo.retaken_as(case.label)):
            scores[nail].append(case.napsi)
    sigma = metrics.retake_sigma(scores.values())
    return {} if sigma is None else {"σ": sigma, "nails": len(scores), "scores": sum(map(len, scores.values()))}


def _limbs(cases: list[Case]) -> Table:
    """On clinical photos only: in the others nobody looked for toes."""
    known = [case for case in cases if case.nail and case.label.limb and case.photo.clinical]
    subsets = _by(known, lambda case: "toenails" if case.label.limb is Limb.FOOT else "fingernails")
    return {
        name: {"known as such": _share(subset, lambda case: case.nail and case.nail.limb is case.label.limb)}
        for name, subset in subsets.items()
    }


def naming(pairs: Sequence[tuple[str, object, object]]) -> Cells:
    """From each nail's group, true name and given name. A nail that wasn't found has none."""
    return {
        "right": Figure.mean([(group, given == true) for group, true, given in pairs]),
        "wrong": Figure.mean([(group, given not in (true, None)) for group, true, given in pairs]),
    }


def _names(cases: list[Case]) -> Table:
    rows: dict[str, list[tuple[str, object, object]]] = defaultdict(list)
    for case in cases:
        label, nail, pose = case.label, case.nail, case.photo.details.get("pose", "any pose")
        if label.limb and label.side and label.digit:
            in_view = "four nails or more" if len(case.photo.nails) >= ENOUGH_TO_NAME else "fewer nails"
            site = Site(label.limb, label.side, label.digit)
            rows[f"{pose}, {in_view}"].append((case.group, site, nail and nail.site))
            if _is_one_whole(case, label.side):
                told = nail and nail.digit_if.get(label.side)
                rows[f"{pose}, five nails, side told"].append((case.group, label.digit, told))
    return {name: naming(pairs) for name, pairs in sorted(rows.items())}


def _is_one_whole(case: Case, side: Side) -> bool:
    return [nail.side for nail in case.photo.nails] == [side] * len(Digit)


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
    """A band counts where every reading has it, and its absence where none has."""
    found = [case for case in cases if case.nail]
    none = [case for case in found if case.label.surely_not("pigment")]
    healthy = [case for case in none if case.label.napsi == 0 or case.label.presumed_healthy]
    subsets = {
        "nails with one": [case for case in found if "pigment" in case.label.flags],
        "other diseased nails": [case for case in none if case.label.napsi],
        "healthy nails": healthy,
        "healthy close-ups": [case for case in healthy if len(case.photo.nails) == 1],
        "polished nails": [case for case in none if "polish" in case.label.flags],
    }
    table: Table = {
        name: {"flagged": _share(subset, lambda case: case.nail and case.nail.reading.pigment)}
        for name, subset in subsets.items()
    }
    hands = [(t.photo.group, a.nail.reading.pigment) for t in trials if t.photo.bare_hand for a in t.answers if a.nail]
    return table | {"presumed-healthy hands": {"flagged": Figure.mean(hands)}}
