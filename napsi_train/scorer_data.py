"""Training views for the scorer: nail crops as users' photos would show them, with whatever is known of each."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageOps

from napsi_core.clinical.findings import CROP_MARGIN, Plate
from napsi_core.clinical.score import MATRIX_SIGNS, NailScore, Quadrant, Sign
from napsi_core.vision.pixels import assumed_plate, cut, cut_crop, scorer_view
from napsi_core.vision.scorer import MATRIX, MEMBERS, PARTS, SIGNS, Flag
from napsi_train import augment, painting
from napsi_train.corpus import NailLabel, Photo

UNKNOWN = -1.0
NO_NAIL = "no nail"
KEPT_SIDE = 400  # Crops are held in memory at no more than this.
MIN_WIDTH = 24
PITS_FADE_BELOW = 50  # A nail shrunk below this width isn't asked for its pits.
UNSURE_WEIGHT = 0.7
PARTIAL_WEIGHT = 4  # They are few beside the toenails.
SPLICE = 0.25
SHARES = {"person": 0.4, "scored": 0.56, "healthy": 0.17, "polish": 0.05, "other": 0.09, NO_NAIL: 0.11}
SCORED_KINDS = ("person", "scored", "healthy")
MIN_FLAG_EXAMPLES = 20
MIRRORED = [1, 0, 3, 2]


@dataclass(frozen=True)
class Example:
    crop: Image.Image
    label: NailLabel
    photo: Photo

    @property
    def is_nail(self) -> bool:
        return NO_NAIL not in self.label.flags

    @property
    def width(self) -> float:
        return self.crop.width / CROP_MARGIN

    @property
    def kind(self) -> str:
        if not self.is_nail:
            return NO_NAIL
        if "polish" in self.label.flags:
            return "polish"
        if self.label.counts is not None:
            return "person" if self.photo.by_person else "scored"
        return "healthy" if self.label.presumed_healthy and self.label.readable else "other"


def examples_of(photo: Photo, locate: Callable[[Image.Image], Plate] = assumed_plate) -> list[Example]:
    """`locate` places the plate in a picture that is one nail."""
    nails = [
        nail
        for nail in photo.nails
        if nail.counts is not None
        or ((nail.flags or nail.presumed_healthy) and nail.pointed and nail.plate and nail.plate.width >= MIN_WIDTH)
    ]
    nails += [NailLabel(plate, flags=frozenset({NO_NAIL})) for plate in photo.decoys]
    if not nails:
        return []
    image = photo.open()
    crops = [cut_crop(image, nail.plate or locate(image)) for nail in nails]
    for crop in crops:
        crop.thumbnail((KEPT_SIDE, KEPT_SIDE))
    return [Example(crop, nail, photo) for crop, nail in zip(crops, nails, strict=True)]


def teach_every_flag(examples: list[Example]) -> bool:
    """Whether there are enough real cases of each. Blur is painted on."""
    cases = Counter(flag for example in examples for flag in example.label.flags)
    return all(cases[flag] >= MIN_FLAG_EXAMPLES for flag in (NO_NAIL, "toe", "polish", "partial", "pigment"))


def resample_weights(group: str) -> np.ndarray:
    """How often each member's bootstrap resample holds this group of photos."""
    return np.random.default_rng(zlib.crc32(group.encode())).poisson(1.0, MEMBERS).astype(np.float32)


class ScorerViews:
    """`plain` leaves out grafts, splices and painted faults."""

    def __init__(self, examples: list[Example], side: int, margin: float, *, plain: bool = False) -> None:
        self.side, self.margin, self.plain = side, margin, plain
        self.pools: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            self.pools[example.kind].append(example)
        self.examples = [example for pool in self.pools.values() for example in pool]
        weights = np.concatenate([SHARES[kind] * _shares_within(pool) for kind, pool in self.pools.items()])
        self.chances = weights / weights.sum()
        self.halves = {
            kind: halves
            for kind in ("person", "scored")
            if (halves := [example for example in self.pools.get(kind, []) if _spliceable(_targets(example))])
        }

    def __call__(self, rng: Generator) -> dict[str, np.ndarray]:
        example = self.examples[rng.choice(len(self.examples), p=self.chances)]
        targets = _targets(example)
        crop = example.crop if self.plain else self._altered(example, targets, rng)
        if not self.plain and rng.random() < SPLICE and example.kind in self.halves and _spliceable(targets):
            crop = self._spliced(crop, targets, self.halves[example.kind], rng)
        crop = augment.relight(crop, rng, strength=0.7)
        crop = as_found(crop, rng)
        if rng.random() < 0.15:
            crop = augment.write_over(crop, rng)
        if rng.random() < 0.4 and (width := augment.log_uniform(rng, 30, 110)) < example.width:
            crop = crop.resize(np.ceil(np.multiply(crop.size, width / example.width)).astype(int).tolist())
            if width < PITS_FADE_BELOW:
                _forget_pits(targets)
        view = scorer_view(augment.degrade(crop, rng), self.side, self.margin)
        if rng.random() < 0.5:
            view, targets["quadrants"] = ImageOps.mirror(view), targets["quadrants"][:, MIRRORED]
        weight = UNSURE_WEIGHT if "unsure" in example.label.flags else 1.0
        return {"pixels": np.array(view), "weights": resample_weights(example.photo.group) * weight, **targets}

    def _spliced(
        self, crop: Image.Image, targets: dict[str, np.ndarray], others: list[Example], rng: Generator
    ) -> Image.Image:
        """The right half from another nail. Real nails are mostly affected on both sides; this teaches each side."""
        other = others[rng.integers(len(others))]
        right = [Quadrant.DISTAL_RIGHT - 1, Quadrant.PROXIMAL_RIGHT - 1]
        targets["quadrants"][:, right] = _targets(other)["quadrants"][:, right]
        targets["counts"][:], targets["flags"][Flag.TOE] = targets["quadrants"][PARTS].sum(axis=1), UNKNOWN
        seam = Image.fromarray((np.linspace(-4.5, 5.5, 64).clip(0, 1) * 255).astype(np.uint8)[None]).resize(crop.size)
        return Image.composite(other.crop.resize(crop.size), crop, seam)

    def _altered(self, example: Example, targets: dict[str, np.ndarray], rng: Generator) -> Image.Image:
        """Now and then: the nail on another finger, with a dark band, under polish, cut off or out of focus."""
        crop, flags, chance = example.crop, targets["flags"], rng.random()
        if not example.is_nail or "partial" in example.label.flags:
            return crop
        # Diseased nails go onto healthy fingers and healthy ones onto diseased: the skin round a nail doesn't count.
        hosts = self.pools.get("healthy" if example.label.napsi else "scored")
        if example.kind in SCORED_KINDS and hosts and 0.13 < chance < 0.3:
            host = hosts[rng.integers(len(hosts))].crop.resize(crop.size)
            augment.graft(host, Plate.filling((0, 0, *crop.size)).widened(1 / CROP_MARGIN), crop)
            flags[Flag.TOE] = UNKNOWN
            return host
        if example.kind == "healthy" and chance < 0.08:
            flags[Flag.PIGMENT] = 1
            return painting.dark_band(crop, rng)
        if example.kind == "healthy" and chance < 0.13:
            crop, flag = painting.polish(crop, rng), Flag.POLISH
        elif chance > 0.97:
            crop, flag = painting.out_of_focus(crop, rng), Flag.BLURRED
        elif chance > 0.95:
            crop, flag = painting.cut_off(crop, rng), Flag.PARTIAL
        else:
            return crop
        targets["quadrants"][:], targets["counts"][:] = UNKNOWN, UNKNOWN
        flags[flags > 0], flags[flag] = UNKNOWN, 1
        return crop


def _spliceable(targets: dict[str, np.ndarray]) -> bool:
    """Its quadrants are known, and nothing else is wrong with it."""
    return bool((targets["quadrants"][PARTS] >= 0).all() and (np.delete(targets["flags"], Flag.TOE) <= 0).all())


def _shares_within(pool: list[Example]) -> np.ndarray:
    weights = np.array([_weight(example) for example in pool])
    shares: np.ndarray = weights / weights.sum()
    return shares


def _weight(example: Example) -> float:
    if example.kind == "healthy":
        return min(example.width, 70) ** 2  # Favour the sharper ones, or blur alone would pass for health.
    return PARTIAL_WEIGHT if example.kind == "other" and "partial" in example.label.flags else 1


def as_found(crop: Image.Image, rng: Generator) -> Image.Image:
    """The crop as the finder might have cut it: a little shifted, turned and resized."""
    zoom = np.exp(rng.normal(0, 0.09) + rng.normal(0, 0.05, 2))
    x, y = (0.5 + rng.normal(0, 0.025, 2)) * crop.size
    return cut(crop, Plate(x, y, crop.width * zoom[0], crop.height * zoom[1], rng.normal(0, 9)), crop.size)


def _marks(quadrants: "list[int] | frozenset[Quadrant]") -> list[bool]:
    return [quadrant in quadrants for quadrant in Quadrant]


def _targets(example: Example) -> dict[str, np.ndarray]:
    label = example.label
    if example.kind == "healthy":
        label = replace(label, signs={}, quadrants=NailScore.of(), counts=(0, 0))
    quadrants = np.full((SIGNS.stop, len(Quadrant)), UNKNOWN, np.float32)
    counts, flags = np.full(2, UNKNOWN, np.float32), np.full(len(Flag), UNKNOWN, np.float32)
    if label.counts is not None and "polish" not in label.flags:
        counts[:] = label.counts
        if label.quadrants is not None:
            quadrants[PARTS] = _marks(label.quadrants.matrix), _marks(label.quadrants.bed)
        if label.signs is not None:
            quadrants[SIGNS] = [_marks(label.signs.get(sign, [])) for sign in Sign]
    flags[Flag.NO_NAIL] = not example.is_nail
    if example.is_nail:
        # A flag's absence is a "no" only where somebody looked for it.
        inspected = example.photo.clinical or label.presumed_healthy
        names = {Flag.TOE: "toe", Flag.POLISH: "polish", Flag.PARTIAL: "partial", Flag.PIGMENT: "pigment"}
        for flag, name in (names | {Flag.BLURRED: "unreadable"}).items():
            flags[flag] = 1 if name in label.flags else 0 if inspected else UNKNOWN
        if example.kind == "polish":
            flags[Flag.PIGMENT] = 0
    return {"quadrants": quadrants, "counts": counts, "flags": flags}


def _forget_pits(targets: dict[str, np.ndarray]) -> None:
    quadrants = targets["quadrants"]
    rows = {sign: quadrants[SIGNS][index] for index, sign in enumerate(Sign)}
    only_pits = (rows[Sign.PITTING] > 0) & ~np.any([rows[sign] > 0 for sign in MATRIX_SIGNS - {Sign.PITTING}], axis=0)
    rows[Sign.PITTING][rows[Sign.PITTING] > 0] = UNKNOWN
    if only_pits.any():
        quadrants[MATRIX, only_pits], targets["counts"][MATRIX] = UNKNOWN, UNKNOWN
