"""Labelled photos, read from a corpus folder."""

import csv
import json
import math
from dataclasses import dataclass, field, replace
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from napsi_core.clinical.findings import Plate, UnreadablePhotoError
from napsi_core.clinical.score import MAX_PART_SCORE, NailScore, Sign
from napsi_core.vision.decode import decode

INDEX = "photos.jsonl"
OWN_LABELS = Path(__file__).parent / "labels"


class CorpusError(Exception):
    """The folder can't be used. The message names the place and the fix."""


@dataclass(frozen=True)
class NailLabel:
    """What is known of one nail. Each of signs, quadrants and counts implies the ones after it."""

    plate: Plate | None = None  # None: the whole picture is the nail, tip up.
    box: tuple[float, ...] | None = None
    pointed: bool = True  # False: the plate's `tip_deg` is only an axis.
    signs: dict[Sign, list[int]] | None = None
    quadrants: NailScore | None = None
    counts: tuple[int, int] | None = None  # Matrix, bed.
    flags: frozenset[str] = frozenset()
    finger: str | None = None
    presumed_healthy: bool = False

    @property
    def napsi(self) -> int | None:
        return None if self.counts is None else sum(self.counts)

    @property
    def whole_fingernail(self) -> bool:
        return not self.flags & {"toe", "partial"}

    @property
    def readable(self) -> bool:
        return not self.flags & {"toe", "partial", "polish", "unreadable"}


@dataclass(frozen=True)
class Photo:
    path: Path
    file: str
    source: str
    group: str
    split: str
    complete: bool
    by_person: bool
    nails: tuple[NailLabel, ...]
    details: dict[str, Any] = field(default_factory=dict)  # The rest of its line: skin, side, view and so on.
    decoys: tuple[Plate, ...] = ()  # Knuckles, and places that a finder has mistaken for a nail.

    def read(self) -> bytes:
        return self.path.read_bytes()

    def open(self) -> Image.Image:
        try:
            return decode(self.read()).whole()
        except UnreadablePhotoError as error:
            raise CorpusError(f"{self.path}: {error}") from error

    @property
    def bare_hand(self) -> bool:
        """The back of a presumed-healthy hand without polish."""
        return self.details.get("view") == "back" and not self.details.get("polish")

    @property
    def is_crop(self) -> bool:
        return any(nail.plate is None for nail in self.nails)

    @property
    def clinical(self) -> bool:
        """A photo taken to show nail disease, or its absence."""
        return any(nail.counts is not None for nail in self.nails) or "folder" in self.details


def read_corpus(folder: Path) -> list[Photo]:
    photos = []
    for number, line in enumerate((folder / INDEX).read_text(encoding="utf-8-sig").splitlines(), start=1):
        try:
            if line.strip():
                photos.append(_photo(folder, json.loads(line)))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"the field {error} is missing" if isinstance(error, KeyError) else error
            raise CorpusError(f"{folder / INDEX}, line {number}: {cause}") from error
    return _with_looks(photos)


def with_found_nails(photos: list[Photo]) -> list[Photo]:
    """Add the nails, directions and false alarms that an earlier finder labelled. Never for measuring."""
    lines = (json.loads(line) for line in (OWN_LABELS / "found.jsonl").read_text().splitlines())
    found = {line["file"]: line for line in lines}
    return [_with_found(photo, found[photo.file]) if photo.file in found else photo for photo in photos]


def _with_found(photo: Photo, found: dict[str, Any]) -> Photo:
    nails = [
        replace(nail, plate=nail.plate.turned(tip), pointed=True) if nail.plate and tip is not None else nail
        for nail, tip in zip(photo.nails, found.get("tips", repeat(None)), strict=False)
    ]
    nails += [NailLabel(Plate(*extra["plate"]), flags=frozenset(extra["flags"])) for extra in found.get("extra", [])]
    if found.get("healthy"):
        nails = [replace(nail, presumed_healthy=True) for nail in nails]
    decoys = tuple(Plate(*plate) for plate in found.get("decoys", []))
    return replace(photo, nails=tuple(nails), complete=found.get("complete", photo.complete), decoys=decoys)


def _with_looks(photos: list[Photo]) -> list[Photo]:
    """Add our own model-labelled verdicts, polished or bare, to the photos that have one."""
    with (OWN_LABELS / "outlines.csv").open() as file:
        looks = {row["file"]: row["look"] for row in csv.DictReader(file)}

    def relabel(nail: NailLabel, look: str) -> NailLabel:
        return (
            replace(nail, flags=nail.flags | {"polish"}) if look == "polish" else replace(nail, presumed_healthy=True)
        )

    return [
        replace(photo, nails=tuple(relabel(nail, looks[photo.file]) for nail in photo.nails))
        if photo.file in looks
        else photo
        for photo in photos
    ]


def _photo(folder: Path, line: dict[str, Any]) -> Photo:
    path = folder / line["file"]
    if not path.is_file():
        raise ValueError(f"there is no file {line['file']}")
    return Photo(
        path=path,
        file=line["file"],
        source=line.get("source", "own"),
        group=line["group"],
        split=line["split"],
        complete=line.get("complete", False) or line.get("view") == "palm",
        by_person=line.get("labelled_by") != "model",
        nails=tuple(_nail(nail) for nail in line["nails"]),
        details={key: value for key, value in line.items() if key != "nails"},
    )


def _nail(label: dict[str, Any]) -> NailLabel:
    signs = {Sign(sign): where for sign, where in label["signs"].items()} if "signs" in label else None
    quadrants = counts = None
    if signs is not None:
        quadrants = NailScore.from_signs(signs)
    elif "quadrants" in label:
        quadrants = NailScore.of(**label["quadrants"])
    if quadrants is not None:
        counts = len(quadrants.matrix), len(quadrants.bed)
    elif "matrix" in label or "bed" in label:
        counts = label["matrix"], label["bed"]
        if any(count not in range(MAX_PART_SCORE + 1) for count in counts):
            raise ValueError(f"matrix and bed must be whole numbers from 0 to {MAX_PART_SCORE}, not {counts}")
    plate = _plate(label)
    return NailLabel(
        plate=plate,
        box=tuple(label["box"]) if "box" in label else plate.box if plate else None,
        pointed=plate is None or "tip_deg" in label or "tip" in label,
        signs=signs,
        quadrants=quadrants,
        counts=counts,
        flags=frozenset(label.get("flags", ())),
        finger=label.get("finger"),
    )


def _plate(label: dict[str, Any]) -> Plate | None:
    if "base" in label:
        (base_x, base_y), (tip_x, tip_y) = label["base"], label["tip"]
        tip_deg = math.degrees(math.atan2(tip_x - base_x, base_y - tip_y)) % 360
        length = math.dist(label["base"], label["tip"])
        return Plate((base_x + tip_x) / 2, (base_y + tip_y) / 2, max(label["width"], 1), max(length, 1), tip_deg)
    if "polygon" in label:
        return _plate_round(np.array(label["polygon"], dtype=float), label.get("tip_deg"))
    if "box" in label:
        return Plate.filling(label["box"]).turned(label.get("tip_deg", 0))
    return None


def _plate_round(outline: np.ndarray, tip_deg: float | None) -> Plate:
    """The outline's extent along and across its direction or, with none given, its longest axis."""
    angles = np.radians(np.arange(0, 180, 10) if tip_deg is None else [tip_deg])
    along, across = np.stack([np.sin(angles), -np.cos(angles)]), np.stack([np.cos(angles), np.sin(angles)])
    lengths, widths = np.ptp(outline @ along, axis=0).clip(1), np.ptp(outline @ across, axis=0).clip(1)
    best = np.argmax(lengths / widths)
    axes = np.stack([along[:, best], across[:, best]])
    projected = outline @ axes.T
    x, y = (projected.min(axis=0) + projected.max(axis=0)) / 2 @ axes
    return Plate(float(x), float(y), float(widths[best]), float(lengths[best]), math.degrees(angles[best]))
