"""How a bundle holds up on changed copies of real photos, on whole hands, and member by member."""

import io
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from napsi_core.clinical.findings import Plate
from napsi_core.clinical.score import Finger, NailState
from napsi_core.vision.assessor import Assessor
from napsi_core.vision.pixels import cut
from napsi_train import augment, metrics
from napsi_train.calibration import at_width
from napsi_train.evaluation import Table, agreement
from napsi_train.metrics import Figure
from napsi_train.trials import Answer, Case, Served, Trial, cases_of

TELEGRAM_SIDE = 1280
HAND_PHOTO_NAIL_WIDTH = 60
FINGERTIP_LANDMARKS = dict(zip(Finger, (4, 8, 12, 16, 20), strict=True))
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
    scored = [case for case in cases_of(trials) if case.napsi is not None and case.label.counts is not None]
    hands = [trial for trial in trials if trial.photo.details.get("view") == "back"]
    return {
        "Presumed-healthy hands": _healthy([trial for trial in hands if trial.photo.bare_hand]),
        "Hand and finger, at five turns": _naming([trial for trial in hands if trial.photo.details.get("landmarks")]),
        "Changed copies, against the original's score": _changed([t for t in trials if t.photo.clinical]),
        "Spoiled copies of scored nails": _spoiled([case for case in scored if not case.photo.is_crop]),
        "Diseased nails shrunk, against the full-size score": _shrunk([case for case in scored if case.label.napsi]),
        "Ensemble": _ensemble(scored),
    }


def _assessor(trial: Trial) -> Assessor:
    assert isinstance(trial.model, Served)
    return trial.model.assessor


def _answers(trial: Trial, image: Image.Image, region: Plate | None = None) -> list[Answer]:
    """The answers for a picture, or for a turned and scaled region of it, with boxes in the picture's own pixels."""
    shown = cut(image, region, (round(region.width), round(region.length)), (235,) * 3) if region else image
    file = io.BytesIO()
    shown.save(file, "JPEG", quality=92)
    answers = trial.model(file.getvalue(), False)
    if region is None:
        return answers

    def back(plate: Plate) -> Plate:
        x, y = region.point(plate.x / shown.width - 0.5, 0.5 - plate.y / shown.height)
        return replace(plate, x=x, y=y, tip_deg=plate.tip_deg + region.tip_deg)

    return [replace(answer, box=back(answer.nail.plate).box) for answer in answers if answer.nail]


def _turned(image: Image.Image, degrees: float) -> Plate:
    """The turned rectangle that holds the whole picture."""
    sin, cos = abs(math.sin(math.radians(degrees))), abs(math.cos(math.radians(degrees)))
    width, height = image.size
    return Plate(width / 2, height / 2, width * cos + height * sin, width * sin + height * cos, degrees)


def _as_telegram_sends(image: Image.Image) -> Image.Image:
    image.thumbnail((TELEGRAM_SIDE, TELEGRAM_SIDE))
    return augment.recompress(image, 85)


def _healthy(trials: list[Trial]) -> Table:
    subsets = defaultdict(list)
    for trial in trials:
        sent = _answers(trial, _as_telegram_sends(trial.photo.open()))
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
    """Each of a hand's five nails is named right, named wrong, or left unknown (as is one that isn't found)."""
    verdicts = []
    for trial in trials:
        image, details = trial.photo.open(), trial.photo.details
        tips = {finger: details["landmarks"][index] for finger, index in FINGERTIP_LANDMARKS.items()}
        for turn in TURNS:
            named = []
            for answer in _answers(trial, image, _turned(image, turn)):
                if answer.nail and answer.nail.finger:
                    centre = np.reshape(answer.box, (2, 2)).mean(axis=0)
                    nearest = min((math.dist(tip, centre), finger) for finger, tip in tips.items())[1]
                    right = (answer.nail.hand, answer.nail.finger) == (details["side"], nearest)
                    named.append("right" if right else "wrong")
            verdicts += [(trial.photo.group, each) for each in named + ["unknown"] * (len(Finger) - len(named))]
    kinds = ("right", "wrong", "unknown")
    return {"flat hands": {kind: Figure.mean([(group, each == kind) for group, each in verdicts]) for kind in kinds}}


def _changed(trials: list[Trial]) -> Table:
    table: Table = {}
    for name, (turn, change) in CHANGES.items():
        pairs = []
        for trial in trials:
            before = [answer for answer in trial.answers if answer.napsi is not None]
            if before and not trial.photo.is_crop:
                image = change(trial.photo.open())
                after = _answers(trial, image, _turned(image, turn) if turn else None)
                same = metrics.match([answer.box for answer in before], [answer.box for answer in after])
                for index, answer in enumerate(before):
                    pairs.append(
                        (trial.photo.group, answer.napsi or 0, after[same[index]].napsi if index in same else None)
                    )
        table[name] = {
            "within one": Figure.mean([(group, abs(a - b) <= 1) for group, a, b in pairs if b is not None]),
            "still scored": Figure.mean([(group, again is not None) for group, _, again in pairs]),
        }
    return table


def _spoiled(cases: list[Case]) -> Table:
    """The corpus labels few tiny or blurred nails, so these are real ones made so."""
    states = defaultdict(list)
    for case in {case.photo.file: case for case in cases}.values():
        assert case.nail is not None
        image, plate = case.photo.open(), case.nail.plate
        zoom = 18 / min(plate.width, plate.length)
        left = image.crop((0, 0, max(1, round(plate.x)), image.height))
        copies = {
            ("blurred by 6% of its width", NailState.BLURRED): (
                image.filter(ImageFilter.GaussianBlur(plate.width * 0.06)),
                plate,
            ),
            ("shrunk to 18 px", NailState.TOO_SMALL): (
                image.resize([math.ceil(s * zoom) for s in image.size]),
                plate.scaled(zoom),
            ),
            ("cut in half by the edge", NailState.PARTIAL): (left, plate),
        }
        for kind, (copy, place) in copies.items():
            nails = (answer.nail for answer in _answers(case.trial, copy) if answer.nail)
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


def _shrunk(cases: list[Case]) -> Table:
    groups, full, small = [], [], []
    for case in cases:
        if case.nail and case.nail.reading.score and case.nail.plate.width > 1.5 * HAND_PHOTO_NAIL_WIDTH:
            [votes] = _assessor(case.trial).networks.vote([at_width(case.nail.crop, HAND_PHOTO_NAIL_WIDTH)])
            groups.append(case.group)
            full.append(case.nail.reading.score)
            small.append(votes.score())
    return {
        f"{HAND_PHOTO_NAIL_WIDTH} px wide": {
            f"{part} ICC": Figure.of(
                metrics.icc, groups, *([len(getattr(s, part)) for s in each] for each in (full, small))
            )
            for part in ("bed", "matrix")
        }
    }


def _ensemble(cases: list[Case]) -> Table:
    """The members together, against each alone (pooled), on the same crops."""
    together: list[tuple[str, int | None, int | None]] = []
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
