"""How a bundle holds up on changed copies of real photos, on whole hands, and member by member."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from napsi_core.clinical.changes import Comparison, Pair, Verdict
from napsi_core.clinical.findings import FoundNail, Plate
from napsi_core.clinical.score import NailState
from napsi_core.clinical.sites import Digit, Limb, Side, Site
from napsi_core.clinical.visits import Nail, NailId
from napsi_core.vision.assessor import Assessor
from napsi_core.vision.pixels import scaled_size
from napsi_train import augment, metrics
from napsi_train.evaluation import Cells, Table, agreement, naming
from napsi_train.metrics import Figure
from napsi_train.spoiling import BLURRING, MILD, Spoil, exposed, turned
from napsi_train.trials import Answer, Case, Served, Trial, cases_of

TELEGRAM_SIDE = 1280
WIDE_ENOUGH_TO_SPOIL = 90  # Pixels across a nail.
FINGERTIP_LANDMARKS = dict(zip(Digit, (4, 8, 12, 16, 20), strict=True))
TURNS = (0, 65, 140, 215, 290)
CHANGES: dict[str, tuple[float, Callable[[Image.Image], Image.Image]]] = {
    "turned by 90°": (90, lambda image: image),
    "turned by 205°": (205, lambda image: image),
    "dimmed to 60%": (0, lambda image: ImageEnhance.Brightness(image).enhance(0.6)),
    "recompressed at quality 50": (0, lambda image: augment.recompress(image, 50)),
    "written over": (0, lambda image: augment.write_over(image, np.random.default_rng(image.size))),
}


def stress(trials: list[Trial]) -> dict[str, Table]:
    trials = [trial for trial in trials if isinstance(trial.model, Served)]
    scored = [case for case in cases_of(trials) if case.napsi is not None and case.label.readings]
    in_photos = [case for case in scored if not case.photo.is_crop]
    hands = [trial for trial in trials if trial.photo.details.get("view") == "back"]
    return {
        "Presumed-healthy hands": _healthy([trial for trial in hands if trial.photo.bare_hand]),
        "Hand and finger, at five turns": _naming([trial for trial in hands if trial.photo.details.get("landmarks")]),
        "Hurried copies of diseased nails, against the original's score": hurried(in_photos),
        "Changed copies, against the original's score": _changed([t for t in trials if t.photo.clinical]),
        "Unreadable copies of scored nails": _unreadable(in_photos),
        "Named signs": _signs(scored),
        "Ensemble": _ensemble(scored),
    }


def _assessor(trial: Trial) -> Assessor:
    assert isinstance(trial.model, Served)
    return trial.model.assessor


def _paired(before: list[Answer], after: list[Answer]) -> Iterator[tuple[Answer, Answer | None]]:
    same = metrics.match([answer.box for answer in before], [answer.box for answer in after])
    return ((answer, after[same[index]] if index in same else None) for index, answer in enumerate(before))


def _as_telegram_sends(image: Image.Image) -> Image.Image:
    image.thumbnail((TELEGRAM_SIDE, TELEGRAM_SIDE))
    return augment.recompress(image, 85)


def _healthy(trials: list[Trial]) -> Table:
    subsets = defaultdict(list)
    for trial in trials:
        sent = trial.on_copy(_as_telegram_sends(trial.photo.open()))
        for size, answers in (("full size", trial.answers), (f"{TELEGRAM_SIDE} px", sent)):
            scores = [answer.napsi for answer in answers if answer.napsi is not None]
            subsets[f"{trial.photo.details.get('skin', 'any')} skin, {size}"].append((trial.photo.group, scores))
    return {
        name: {
            "score 0": Figure.mean([(group, score == 0) for group, scores in hands for score in scores]),
            "nails scored a hand": Figure.mean([(group, len(scores)) for group, scores in hands]),
        }
        for name, hands in sorted(subsets.items())
    }


def _naming(trials: list[Trial]) -> Table:
    """A named nail's true finger is the one whose tip is nearest."""
    pairs: list[tuple[str, object, object]] = []
    for trial in trials:
        image, details = trial.photo.open(), trial.photo.details
        tips = {digit: details["landmarks"][index] for digit, index in FINGERTIP_LANDMARKS.items()}
        for turn in TURNS:
            named = [answer for answer in trial.on_copy(*turned(image, turn)) if answer.nail and answer.nail.site]
            for answer in named:
                centre = np.reshape(answer.box, (2, 2)).mean(axis=0)
                nearest = min((math.dist(tip, centre), digit) for digit, tip in tips.items())[1]
                site = Site(Limb.HAND, Side(details["side"]), nearest)
                pairs.append((trial.photo.group, site, answer.nail and answer.nail.site))
            pairs += [(trial.photo.group, "unnamed", None)] * (len(Digit) - len(named))
    return {"flat hands": naming(pairs)}


def hurried(cases: list[Case]) -> Table:
    """Nothing has changed in these nails, so any fall is false."""
    by_photo = defaultdict(list)
    for case in cases:
        if case.label.napsi and case.nail and case.nail.plate.width >= WIDE_ENOUGH_TO_SPOIL:
            by_photo[case.photo.path].append(case)
    spoils: dict[str, Spoil] = {"only saved again": lambda photo, _: photo, **MILD, **BLURRING}
    return {name: _falls(list(by_photo.values()), spoil) for name, spoil in spoils.items()}


def _falls(photos: list[list[Case]], spoil: Spoil) -> Cells:
    columns: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for cases in photos:
        trial, group, image = cases[0].trial, cases[0].group, cases[0].photo.open()
        copy = spoil(image, median(case.nail.plate.width for case in cases if case.nail))
        after = trial.on_copy(copy, partial(Plate.scaled, factor=image.width / copy.width))
        nails = [(old.nail, new and new.nail) for old, new in _paired([c.answer for c in cases if c.answer], after)]
        pairs = tuple(filter(None, (Pair.as_counted(_in_a_visit(a), _in_a_visit(b)) for a, b in nails if a and b)))
        verdict = Comparison(pairs, _assessor(trial).manifest.retake_sigma).verdict
        columns["change a nail"] += [(group, pair.after.napsi - pair.before.napsi) for pair in pairs]
        columns["with the rule for hidden pits"] += [(group, pair.range.high) for pair in pairs]
        columns["photos called better"].append((group, verdict is Verdict.BETTER))
        columns["still scored"] += [(group, bool(new and new.reading.score)) for _, new in nails]
        columns["with pits visible"] += [(group, bool(new and new.reading.pits_visible)) for _, new in nails]
    return {name: Figure.mean(column) for name, column in columns.items()}


def _in_a_visit(found: FoundNail) -> Nail:
    return Nail(NailId(0), 1, found.limb, found.site, found.reading, model="")


def _changed(trials: list[Trial]) -> Table:
    table: Table = {}
    for name, (turn, change) in CHANGES.items():
        pairs = []
        for trial in trials:
            before = [answer for answer in trial.answers if answer.napsi is not None]
            if before and not trial.photo.is_crop:
                after = trial.on_copy(*turned(change(trial.photo.open()), turn))
                pairs += [(trial.photo.group, a.napsi or 0, b.napsi if b else None) for a, b in _paired(before, after)]
        table[name] = {
            "still scored": Figure.mean([(group, again is not None) for group, _, again in pairs]),
            "and within one": Figure.mean([(group, b is not None and abs(a - b) <= 1) for group, a, b in pairs]),
        }
    return table


def _unreadable(cases: list[Case]) -> Table:
    """The corpus labels few tiny, dark or blurred nails, so these are real ones made so."""
    states = defaultdict(list)
    for case in {case.photo.path: case for case in cases}.values():
        assert case.nail is not None
        image, plate = case.photo.open(), case.nail.plate
        zoom, smear = 18 / min(plate.width, plate.length), ImageFilter.GaussianBlur(plate.width * 0.06)
        copies = {
            ("blurred by 6% of its width", NailState.BLURRED): (image.filter(smear), plate),
            ("shrunk to 18 px", NailState.TOO_SMALL): (image.resize(scaled_size(image, zoom)), plate.scaled(zoom)),
            ("dimmed to 10%", NailState.TOO_DARK): (exposed(image, 0.1, 0.1, 0.1), plate),
            ("cut in half", NailState.PARTIAL): (image.crop((0, 0, max(1, round(plate.x)), image.height)), plate),
        }
        for kind, (copy, place) in copies.items():
            nails = (answer.nail for answer in case.trial.on_copy(copy) if answer.nail)
            given = [
                nail.reading.state for nail in nails if math.hypot(*place.locate(nail.plate.x, nail.plate.y)) < 0.5
            ]
            states[kind].append((case.group, given[0] if given else None))
    return {
        name: {
            "not scored": Figure.mean([(group, state is not NailState.SCORED) for group, state in given]),
            "given this reason, of those found": Figure.mean([(group, s is reason) for group, s in given if s]),
        }
        for (name, reason), given in states.items()
    }


def _signs(cases: list[Case]) -> Table:
    hits = defaultdict(list)
    for case in cases:
        assert case.nail is not None
        for sign in _assessor(case.trial).explain([case.nail.crop])[0].signs:
            if (share := case.label.share_with(sign)) is not None:
                hits[sign.value].append((case.group, share))
    return {sign: {"precision": Figure.mean(each)} for sign, each in sorted(hits.items())}


def _ensemble(cases: list[Case]) -> Table:
    """The members together, against each alone (pooled), on the same crops."""
    together: list[tuple[str, float | None, int | None]] = []
    alone = together.copy()
    for case in cases:
        assert case.nail is not None
        [votes] = _assessor(case.trial).networks.vote([case.nail.crop])
        together.append((case.group, case.label.napsi, case.napsi))
        for member in votes.quadrants:
            alone.append((case.group, case.label.napsi, replace(votes, quadrants=member[None]).score().napsi))
    rows = {"all members": together, "one member": alone}
    return {
        name: agreement(*(list[Any](column) for column in zip(*row, strict=True))) for name, row in rows.items() if row
    }
