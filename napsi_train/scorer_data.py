"""Training views for the scorer: nail crops as users' photos would show them, with whatever is known of each."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageOps

from napsi_core.clinical.findings import CROP_MARGIN, Plate
from napsi_core.clinical.score import Sign
from napsi_core.clinical.sites import Limb
from napsi_core.vision.pixels import assumed_plate, cut, cut_crop, scorer_view
from napsi_core.vision.scorer import MEMBERS, Flag
from napsi_train import augment, painting
from napsi_train.labelled import NailLabel, Photo
from napsi_train.scorer_targets import NO_NAIL, UNKNOWN, Targets

KEPT_SIDE = 340  # Crops are held in memory at no more than this.
MIN_WIDTH = 24
PITS_FADE_BELOW = 50  # A nail shrunk below this width isn't asked for its pits.
# Blur, as a standard deviation in nail widths: what the score must bear, what removes pits, and what can't be read.
BEARABLE_BLUR, PITS_FADE_ABOVE, UNREADABLE_BLUR = (0.004, 0.028), 0.015, (0.045, 0.11)
SPLICE = 0.2
MIN_FLAG_EXAMPLES = 20


class Kind(Enum):
    BY_PERSON = auto()
    DISEASED = auto()
    CLEAR = auto()
    PRESUMED_HEALTHY = auto()
    POLISHED = auto()
    OTHER = auto()
    NO_NAIL = auto()


SHARES = {
    Kind.BY_PERSON: 0.09,
    Kind.DISEASED: 0.5,
    Kind.CLEAR: 0.17,
    Kind.PRESUMED_HEALTHY: 0.08,
    Kind.POLISHED: 0.055,
    Kind.OTHER: 0.045,
    Kind.NO_NAIL: 0.06,
}
HEALTHY_KINDS = (Kind.CLEAR, Kind.PRESUMED_HEALTHY)
SCORED_KINDS = (Kind.BY_PERSON, Kind.DISEASED, *HEALTHY_KINDS)


@dataclass(frozen=True)
class Example:
    crop: Image.Image
    label: NailLabel
    photo: Photo

    @property
    def width(self) -> float:
        return self.crop.width / CROP_MARGIN

    @property
    def kind(self) -> Kind:
        if NO_NAIL in self.label.flags:
            return Kind.NO_NAIL
        if "polish" in self.label.flags:
            return Kind.POLISHED
        if self.label.readings:
            return Kind.BY_PERSON if self.photo.by_person else Kind.DISEASED if self.label.napsi else Kind.CLEAR
        return Kind.PRESUMED_HEALTHY if self.label.presumed_healthy and self.label.readable else Kind.OTHER

    def targets(self) -> Targets:
        return Targets.of(self.label, inspected=self.photo.clinical or self.label.presumed_healthy)


def examples_of(photo: Photo, locate: Callable[[Image.Image], Plate] = assumed_plate) -> list[Example]:
    """`locate` places the plate in a picture that is one nail."""
    nails = [
        nail
        for nail in photo.nails
        if nail.readings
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
        self.pools: dict[Kind, list[Example]] = defaultdict(list)
        for example in examples:
            self.pools[example.kind].append(example)
        self.examples = [example for pool in self.pools.values() for example in pool]
        weights = np.concatenate([_share(kind, self.pools) * _shares_within(pool) for kind, pool in self.pools.items()])
        self.chances = weights / weights.sum()
        whole = [example for example in examples if example.label.readings and example.targets().spliceable]
        self.halves = {by: [half for half in whole if half.photo.by_person is by] for by in (True, False)}

    def __call__(self, rng: Generator) -> dict[str, np.ndarray]:
        example = self.examples[rng.choice(len(self.examples), p=self.chances)]
        targets = example.targets()
        crop = example.crop if self.plain else self._altered(example, targets, rng)
        crop = as_found(augment.relight(crop, rng, strength=0.7), rng)
        if rng.random() < 0.12:
            crop = augment.write_over(crop, rng)
        if rng.random() < 0.3:
            blur = augment.log_uniform(rng, *BEARABLE_BLUR)
            crop = augment.blur(crop, blur * example.width, rng)
            if blur > PITS_FADE_ABOVE:
                targets.forget_pits()
        if rng.random() < 0.35 and (width := augment.log_uniform(rng, 30, 120)) < example.width:
            crop = crop.resize(np.ceil(np.multiply(crop.size, width / example.width)).astype(int).tolist())
            if width < PITS_FADE_BELOW:
                targets.forget_pits()
        view = scorer_view(augment.degrade(crop, rng), self.side, self.margin)
        if rng.random() < 0.5:
            view = ImageOps.mirror(view)
            targets.mirror()
        return {"pixels": np.array(view), "weights": resample_weights(example.photo.group), **vars(targets)}

    def _altered(self, example: Example, targets: Targets, rng: Generator) -> Image.Image:
        """Now and then: half of another nail, on another finger, with a dark band, under polish, cut off or blurred."""
        crop, kind, chance = example.crop, example.kind, rng.random()
        if kind is Kind.NO_NAIL or "partial" in example.label.flags:
            return crop
        if 0.3 < chance < 0.3 + SPLICE and example.label.napsi and targets.spliceable:
            return _spliced(crop, targets, _any(self.halves[example.photo.by_person], rng))
        # Diseased nails go onto healthy fingers and healthy ones onto diseased: the skin round a nail doesn't count.
        hosts = self.pools.get(HEALTHY_KINDS[rng.integers(2)] if example.label.napsi else Kind.DISEASED)
        if kind in SCORED_KINDS and hosts and 0.17 < chance < 0.3:
            host = _any(hosts, rng).crop.resize(crop.size)
            augment.graft(host, Plate.filling((0, 0, *crop.size)).widened(1 / CROP_MARGIN), crop)
            targets.flags[Flag.TOE] = UNKNOWN
            return host
        if kind in HEALTHY_KINDS and chance < 0.05:
            targets.flags[Flag.PIGMENT] = 1
            return painting.dark_band(crop, rng)
        if kind in HEALTHY_KINDS and chance < 0.1:
            targets.refuse(Flag.POLISH)
            targets.flags[Flag.PIGMENT] = 0
            return painting.polish(crop, rng)
        if chance > 0.975:
            targets.refuse(Flag.BLURRED)
            return augment.blur(crop, example.width * rng.uniform(*UNREADABLE_BLUR), rng)
        if chance > 0.955:
            targets.refuse(Flag.PARTIAL)
            return painting.cut_off(crop, rng)
        return crop


def _any(examples: list[Example], rng: Generator) -> Example:
    return examples[rng.integers(len(examples))]


def _spliced(crop: Image.Image, targets: Targets, other: Example) -> Image.Image:
    """The right half from another nail. Real nails are mostly affected on both sides; this teaches each side."""
    targets.take_right_half(other.targets())
    seam = Image.fromarray((np.linspace(-4.5, 5.5, 64).clip(0, 1) * 255).astype(np.uint8)[None]).resize(crop.size)
    return Image.composite(other.crop.resize(crop.size), crop, seam)


def _share(kind: Kind, pools: dict[Kind, list[Example]]) -> float:
    """A person's labels are worth more than a model's, so where there are many they outgrow their share."""
    plenty = len(pools[kind]) / max(map(len, pools.values())) if kind is Kind.BY_PERSON else 0
    return max(SHARES[kind], plenty)


def _shares_within(pool: list[Example]) -> np.ndarray:
    weights = np.array([_weight(example) for example in pool])
    shares: np.ndarray = weights / weights.sum()
    return shares


def _weight(example: Example) -> float:
    label = example.label
    if example.kind in HEALTHY_KINDS:
        return min(example.width, 70) ** 2  # Favour the sharper ones, or blur alone would pass for health.
    if example.kind is Kind.OTHER:
        return 1 if label.readable else 3  # Unfit nails are few beside the unscored toenails.
    # Fungal toenails are the most plentiful, and psoriatic fingernails the purpose.
    return 1 + 0.6 * (label.limb is Limb.HAND) + 0.4 * (label.share_with(Sign.PITTING) or 0)


def as_found(crop: Image.Image, rng: Generator) -> Image.Image:
    """The crop as the finder might have cut it: a little shifted, turned and resized."""
    zoom = np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.05, 2))
    x, y = (0.5 + rng.normal(0, 0.022, 2)) * crop.size
    return cut(crop, Plate(x, y, crop.width * zoom[0], crop.height * zoom[1], rng.normal(0, 9)), crop.size)
