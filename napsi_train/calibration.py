"""What a freshly trained scorer's answers are worth, measured on nails that were held out of its training."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from napsi_core.clinical.changes import MIN_SIGMA
from napsi_core.clinical.findings import CROP_MARGIN
from napsi_core.clinical.score import Sign
from napsi_core.vision.bundle import Manifest
from napsi_core.vision.networks import Networks
from napsi_core.vision.pixels import scaled_size
from napsi_core.vision.scorer import Flag, Votes
from napsi_train import augment, metrics
from napsi_train.scorer_data import Example, Kind, as_found
from napsi_train.scorer_targets import FLAG_NAMES

MIN_CASES = 10  # With fewer, a figure is left as it was.
MIN_WITH_SIGN = 30  # The same for what is measured on one sign, since a few faint cases would decide it,
MIN_UNFLAGGED = 100  # and for a threshold, which rests on the rare mistakes.
BOLDNESSES = np.arange(1, 2.01, 0.1).round(1).tolist()
COVERAGE = 0.9  # Above the 85% promised, since the finder's crops and other raters add error.
SPREADS = np.arange(0.5, 4.01, 0.05).round(2).tolist()
NAMING_PRECISION = 0.75
PIT_WIDTHS = (30, 40, 50, 60, 70, 80, 90)
PITS_KEPT = 0.9
HIGHEST_THRESHOLD = 0.6


class Allowance(NamedTuple):
    """A threshold is the lowest that flags no more than these shares of the sound nails."""

    flag: Flag
    of_clear: float
    of_diseased: float
    floor: float  # Labelled photos are tidier than users' are, so it goes no lower than this.


FALSE_ALARMS = {
    "polish": Allowance(Flag.POLISH, 0.01, 0.01, floor=0.15),
    "partial": Allowance(Flag.PARTIAL, 0.02, 0.02, floor=0.2),
    "blurred": Allowance(Flag.BLURRED, 0.015, 0.015, floor=0.3),
    "pigment": Allowance(Flag.PIGMENT, 0.01, 0.05, floor=0.1),
}


@dataclass(frozen=True)
class HeldOut:
    """A nail, and networks that never saw it."""

    example: Example
    networks: Networks
    votes: Votes

    @classmethod
    def all(cls, networks: Networks, examples: Sequence[Example]) -> list["HeldOut"]:
        nails = [each for each in examples if each.kind is not Kind.NO_NAIL and each.label.readable]
        return [cls(each, networks, networks.vote([each.crop])[0]) for each in nails]

    def on(self, change: Callable[[Image.Image], Image.Image]) -> Votes:
        return replace(self.networks.vote([change(self.example.crop)])[0], boldness=self.votes.boldness)

    def as_bold_as(self, boldness: float) -> "HeldOut":
        return replace(self, votes=replace(self.votes, boldness=boldness))

    @property
    def napsi(self) -> float:
        return self.example.label.napsi or 0


def calibrate(manifest: Manifest, nails: list[HeldOut]) -> Manifest:
    labelled = [nail for nail in nails if nail.example.label.readings]
    found: dict[str, Any] = {"boldness": manifest.boldness}
    if len(labelled) >= MIN_UNFLAGGED:
        found["boldness"] = min(BOLDNESSES, key=lambda boldness: _mean_error(labelled, boldness))
    nails, labelled = ([nail.as_bold_as(found["boldness"]) for nail in each] for each in (nails, labelled))
    found["thresholds"] = manifest.thresholds.model_copy(update=_thresholds(labelled))
    measured: dict[str, Any] = {"nails": len(labelled)}
    if len(labelled) >= MIN_CASES:
        found["interval_spread"] = next((s for s in SPREADS if _coverage(labelled, s) >= COVERAGE), SPREADS[-1])
    if sigmas := _retake_sigmas(nails):
        measured["retake_sigma"], found["retake_sigma"] = sigmas, max(MIN_SIGMA, *sigmas.values())
    if precision := _sign_precision(labelled, manifest.thresholds.sign):
        measured["sign_precision"] = precision
        named = dict.fromkeys(manifest.named_signs, NAMING_PRECISION) | precision
        found["named_signs"] = tuple(sign for sign in Sign if named.get(sign, 0) >= NAMING_PRECISION)
    if kept := _pits_kept(labelled):
        measured["pits_kept_at_width"] = kept
        found["pit_width"] = max(
            (width + 10 for width, share in kept.items() if share < PITS_KEPT), default=PIT_WIDTHS[0]
        )
    return manifest.model_copy(update={**found, "measured": measured})


def at_width(crop: Image.Image, width: float) -> Image.Image:
    """The crop as a more distant photo, compressed by a messenger, would show it."""
    return augment.recompress(crop.resize(scaled_size(crop, min(1.0, width * CROP_MARGIN / crop.width))), 85)


def _mean_error(nails: list[HeldOut], boldness: float) -> float:
    return float(np.mean([abs(nail.as_bold_as(boldness).votes.score().napsi - nail.napsi) for nail in nails]))


def _thresholds(nails: list[HeldOut]) -> dict[str, float]:
    thresholds = {}
    for name, (flag, *allowed, floor) in FALSE_ALARMS.items():
        sound = [nail for nail in nails if nail.example.label.surely_not(FLAG_NAMES[flag])]
        chances = ([n.votes.chance(flag) for n in sound if bool(n.napsi) is diseased] for diseased in (False, True))
        enough = [(each, share) for each, share in zip(chances, allowed, strict=True) if len(each) >= MIN_UNFLAGGED]
        if enough:
            lowest = max(np.quantile(each, 1 - share) for each, share in enough)
            thresholds[name] = round(float(np.clip(lowest, floor, HIGHEST_THRESHOLD)), 2)
    return thresholds


def _coverage(nails: list[HeldOut], spread: float) -> float:
    intervals = ((nail.napsi, nail.votes.interval(spread)) for nail in nails)
    return float(np.mean([low <= napsi <= high for napsi, (low, high) in intervals]))


def _retake_sigmas(nails: list[HeldOut], retakes: int = 3) -> dict[str, float]:
    """Over real retakes, and over simulated ones of diseased nails: other light, framing, distance and JPEG."""
    rng = np.random.default_rng(0)

    def retake(crop: Image.Image) -> Image.Image:
        crop = as_found(augment.relight(crop, rng, strength=0.7), rng)
        return at_width(crop, crop.width / CROP_MARGIN * rng.uniform(0.7, 1))

    real = defaultdict(list)
    for nail in nails:
        if same := nail.example.photo.retaken_as(nail.example.label):
            real[same].append(nail.votes.score().napsi)
    simulated = [[nail.on(retake).score().napsi for _ in range(retakes)] for nail in nails if nail.napsi]
    kinds = {"real": list(real.values()), "simulated": simulated}
    sigmas = {kind: metrics.retake_sigma(scores) for kind, scores in kinds.items() if len(scores) >= MIN_CASES}
    return {kind: round(sigma, 2) for kind, sigma in sigmas.items() if sigma is not None}


def _sign_precision(nails: list[HeldOut], threshold: float) -> dict[Sign, float]:
    named = {sign: [nail.example.label for nail in nails if nail.votes.sign_chance(sign) >= threshold] for sign in Sign}
    hits = {sign: [s for label in named[sign] if (s := label.share_with(sign)) is not None] for sign in Sign}
    return {sign: round(float(np.mean(each)), 2) for sign, each in hits.items() if len(each) >= MIN_WITH_SIGN}


def _pits_kept(nails: list[HeldOut]) -> dict[int, float]:
    """For nails whose only matrix sign is pitting: the share of their matrix points left at each width."""
    pitted = [
        nail
        for nail in nails
        if nail.example.label.share_with(Sign.PITTING)
        and not any(map(nail.example.label.share_with, (Sign.CRUMBLING, Sign.LEUKONYCHIA)))
        and nail.example.width > PIT_WIDTHS[-1]
        and nail.votes.score().matrix
    ]
    if len(pitted) < MIN_WITH_SIGN:
        return {}
    points = sum(len(nail.votes.score().matrix) for nail in pitted)
    shrunk = {width: [nail.on(partial(at_width, width=width)) for nail in pitted] for width in PIT_WIDTHS}
    return {width: round(sum(len(v.score().matrix) for v in votes) / points, 2) for width, votes in shrunk.items()}
