"""Finding nails: the finder network's maps, from a few passes at different sizes, become plates."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from napsi_core.findings import Plate
from napsi_core.vision.bundle import Pass
from napsi_core.vision.pixels import OUTSIDE, as_batch

# The network's output: for each cell of STRIDE pixels, these channels.
STRIDE = 8
HEAT = 0
SHAPE = slice(1, 6)  # Offset to the centre (in nail sizes), log size, and elongation as a doubled-angle vector.
DIRECTION = slice(6, 8)  # Sine and cosine of the tip's angle.
TOE = 8
CHANNELS = 9
UNIT_SIZE = 40

SIDE_MULTIPLE = 32
MAX_CANDIDATES = 24

Network = Callable[[NDArray[np.uint8]], NDArray[np.float32]]


@dataclass(frozen=True)
class Candidate:
    plate: Plate
    confidence: float
    toe: float | None  # The chance that it is a toenail; None for a nail that the finder never saw.


def find(network: Network, photo: Image.Image, passes: tuple[Pass, ...], threshold: float) -> list[Candidate]:
    """The likely nails, most confident first, in the photo's pixels. Passes go from large to small."""
    seen: list[Candidate] = []
    picture = photo
    for look in passes:
        scale = look.side / max(photo.size)
        size = max(1, round(photo.width * scale)), max(1, round(photo.height * scale))
        picture = picture.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.2)
        canvas = Image.new("RGB", (_padded(size[0]), _padded(size[1])), OUTSIDE)
        left, top = (canvas.width - size[0]) // 2, (canvas.height - size[1]) // 2
        canvas.paste(picture, (left, top))
        for peak in _peaks(network(as_batch([canvas]))[0], threshold, left, top):
            inside = 0 <= peak.plate.x <= size[0] and 0 <= peak.plate.y <= size[1]
            if inside and look.smallest <= peak.plate.size <= look.largest:
                seen.append(Candidate(peak.plate.scaled(1 / scale), peak.confidence, peak.toe))
    return _merge(seen)[:MAX_CANDIDATES]


def _padded(side: int) -> int:
    return -(-side // SIDE_MULTIPLE) * SIDE_MULTIPLE


def _peaks(maps: NDArray[np.float32], threshold: float, left: int, top: int) -> Iterator[Candidate]:
    heat, toe = 1 / (1 + np.exp(-maps[[HEAT, TOE]].clip(-30, 30)))
    highest_nearby = sliding_window_view(np.pad(heat, 1), (3, 3)).max(axis=(2, 3))
    for row, column in np.argwhere((heat == highest_nearby) & (heat >= threshold)).tolist():
        cell = maps[:, row, column].tolist()
        right, down, log_size, stretch_cos, stretch_sin = cell[SHAPE]
        angle, size = math.atan2(*cell[DIRECTION]), UNIT_SIZE * math.exp(log_size)
        stretch = math.exp(stretch_cos * math.cos(2 * angle) + stretch_sin * math.sin(2 * angle))
        x, y = (column + 0.5) * STRIDE + right * size - left, (row + 0.5) * STRIDE + down * size - top
        plate = Plate(x, y, size / stretch, size * stretch, math.degrees(angle) % 360)
        yield Candidate(plate, float(heat[row, column]), float(toe[row, column]))


def _merge(seen: list[Candidate]) -> list[Candidate]:
    """One candidate for each nail: the mean of the sightings that agree with its most confident one."""
    groups: list[list[Candidate]] = []
    for candidate in sorted(seen, key=lambda candidate: -candidate.confidence):
        group = next((group for group in groups if _overlap(group[0].plate, candidate.plate)), None)
        if group is None:
            groups.append([candidate])
        elif abs(math.log(candidate.plate.size / group[0].plate.size)) < 0.35:
            group.append(candidate)
    return [_mean(group) for group in groups]


def _overlap(one: Plate, other: Plate) -> bool:
    return min(math.hypot(*one.locate(other.x, other.y)), math.hypot(*other.locate(one.x, one.y))) < 0.5


def _mean(sightings: list[Candidate]) -> Candidate:
    weights = np.array([sighting.confidence for sighting in sightings]) ** 2
    angles = np.radians([sighting.plate.tip_deg for sighting in sightings])
    tip_deg = math.degrees(math.atan2(weights @ np.sin(angles), weights @ np.cos(angles))) % 360
    plates = [(sighting.plate.turned(tip_deg), sighting.toe) for sighting in sightings]
    values = [(plate.x, plate.y, plate.width, plate.length, toe) for plate, toe in plates]
    x, y, width, length, toe = np.average(np.array(values), axis=0, weights=weights).tolist()
    return Candidate(Plate(x, y, width, length, tip_deg), sightings[0].confidence, toe)
