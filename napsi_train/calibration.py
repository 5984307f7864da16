"""What a freshly trained scorer's answers are worth, measured on nails that were held out of its training."""

from typing import Any

import numpy as np
from PIL import Image

from napsi_core.clinical.findings import CROP_MARGIN
from napsi_core.clinical.score import Sign
from napsi_core.vision.bundle import MIN_RETAKE_SIGMA, Manifest
from napsi_core.vision.networks import Networks
from napsi_core.vision.scorer import Votes
from napsi_train import augment
from napsi_train.scorer_data import Example, as_found

MIN_CASES = 10  # With fewer, a figure is left as it was.
COVERAGE = 0.9  # Above the 85% promised, since the finder's crops and other raters add error.
SPREADS = np.arange(0.5, 4.01, 0.05).round(2).tolist()
NAMING_PRECISION = 0.75
PIT_WIDTHS = (30, 40, 50, 60, 70, 80, 90)
PITS_KEPT = 0.9


def calibrate(networks: Networks, manifest: Manifest, held_out: list[Example]) -> Manifest:
    nails = [example for example in held_out if example.label.counts is not None and example.label.readable]
    seen = list(zip(nails, networks.vote([example.crop for example in nails]), strict=True))
    found: dict[str, Any] = {}
    measured: dict[str, Any] = {"nails": len(seen)}
    if len(seen) >= MIN_CASES:
        found["interval_spread"] = next((s for s in SPREADS if _coverage(seen, s) >= COVERAGE), SPREADS[-1])
    if len(diseased := [example for example in nails if example.label.napsi]) >= MIN_CASES:
        measured["retake_sigma"] = round(_retake_sigma(networks, diseased), 2)
        found["retake_sigma"] = max(MIN_RETAKE_SIGMA, measured["retake_sigma"])
    if precision := _sign_precision(seen, manifest.thresholds.sign):
        measured["sign_precision"] = precision
        found["named_signs"] = tuple(sign for sign, share in precision.items() if share >= NAMING_PRECISION)
    if kept := _pits_kept(networks, seen):
        measured["pits_kept_at_width"] = kept
        found["pit_width"] = max(
            (width + 10 for width, share in kept.items() if share < PITS_KEPT), default=PIT_WIDTHS[0]
        )
    return manifest.model_copy(update={**found, "measured": measured})


def at_width(crop: Image.Image, width: float) -> Image.Image:
    """The crop as a more distant photo, compressed by a messenger, would show it."""
    scale = min(1.0, width * CROP_MARGIN / crop.width)
    return augment.recompress(crop.resize((round(crop.width * scale), max(2, round(crop.height * scale)))), 85)


def _coverage(seen: list[tuple[Example, Votes]], spread: float) -> float:
    intervals = ((example.label.napsi or 0, votes.interval(spread)) for example, votes in seen)
    return float(np.mean([low <= napsi <= high for napsi, (low, high) in intervals]))


def _retake_sigma(networks: Networks, nails: list[Example], retakes: int = 4) -> float:
    """The standard deviation of one nail's score over simulated retakes: other light, framing, distance and JPEG."""
    rng = np.random.default_rng(0)

    def retake(crop: Image.Image) -> Image.Image:
        crop = as_found(augment.relight(crop, rng, strength=0.7), rng)
        return at_width(crop, crop.width / CROP_MARGIN * rng.uniform(0.7, 1))

    votes = (networks.vote([retake(example.crop) for _ in range(retakes)]) for example in nails)
    return float(np.sqrt(np.var([[each.score().napsi for each in nail] for nail in votes], axis=1, ddof=1).mean()))


def _sign_precision(seen: list[tuple[Example, Votes]], threshold: float) -> dict[Sign, float]:
    labelled = [(example.label.signs, votes) for example, votes in seen if example.label.signs is not None]
    hits = {sign: [sign in signs for signs, votes in labelled if votes.sign_chance(sign) >= threshold] for sign in Sign}
    return {sign: round(float(np.mean(each)), 2) for sign, each in hits.items() if len(each) >= MIN_CASES}


def _pits_kept(networks: Networks, seen: list[tuple[Example, Votes]]) -> dict[int, float]:
    """For nails whose only matrix sign is pitting: the share of their matrix points left at each width."""
    pitted = [
        (example.crop, len(votes.score().matrix))
        for example, votes in seen
        if (signs := example.label.signs or {}).get(Sign.PITTING)
        and not signs.keys() & {Sign.CRUMBLING, Sign.LEUKONYCHIA}
        and example.width > PIT_WIDTHS[-1]
        and votes.score().matrix
    ]
    if len(pitted) < MIN_CASES:
        return {}
    points = sum(full for _, full in pitted)
    shrunk = {width: networks.vote([at_width(crop, width) for crop, _ in pitted]) for width in PIT_WIDTHS}
    return {width: round(sum(len(v.score().matrix) for v in votes) / points, 2) for width, votes in shrunk.items()}
