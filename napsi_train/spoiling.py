"""Copies of a photo as a hurried hand would have taken it. They measure stability, and train nothing."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter

from napsi_core.clinical.findings import Plate
from napsi_core.vision.pixels import cut, scaled_size
from napsi_train import augment

LAMP = (0.62, 0.52, 0.38)  # Gains of red, green and blue: about two stops down, and warm.
ONE_STOP = 2 ** (1 / 2.2)

# From a photo and the width of its nails in pixels.
Spoil = Callable[[Image.Image, float], Image.Image]


def _own_chance(photo: Image.Image) -> np.random.Generator:
    return np.random.default_rng([*photo.size, *photo.resize((1, 1)).tobytes()])


def exposed(photo: Image.Image, *gains: float) -> Image.Image:
    return photo.point(np.outer(gains, np.arange(256)).round().clip(0, 255).astype(int).ravel().tolist())


def _shaken(share: float) -> Spoil:
    return lambda photo, width: augment.shake(photo, share * width, _own_chance(photo).uniform(0, 180))


# These leave pits in sight, so the score must hold.
MILD: dict[str, Spoil] = {
    "under a dim, warm lamp": lambda photo, _: augment.with_noise(exposed(photo, *LAMP), _own_chance(photo), 3),
    "overexposed by a stop": lambda photo, _: exposed(photo, *[ONE_STOP] * 3),
    "shaken by 3% of a nail's width": _shaken(0.03),
    "from where a nail is 75 px wide": lambda photo, width: photo.resize(scaled_size(photo, min(1, 75 / width))),
}
# These remove pits, which must be noticed.
BLURRING: dict[str, Spoil] = {
    "shaken by 7% of a nail's width": _shaken(0.07),
    "out of focus": lambda photo, width: photo.filter(ImageFilter.GaussianBlur(0.022 * width)),
}


def turned(photo: Image.Image, degrees: float) -> tuple[Image.Image, Callable[[Plate], Plate]]:
    """The whole photo, turned, and the way from a plate in it back to the original."""
    sin, cos = abs(math.sin(math.radians(degrees))), abs(math.cos(math.radians(degrees)))
    width, height = photo.size
    region = Plate(width / 2, height / 2, width * cos + height * sin, width * sin + height * cos, degrees)
    copy = cut(photo, region, (round(region.width), round(region.length)), (235,) * 3) if degrees else photo

    def back(plate: Plate) -> Plate:
        x, y = region.point(plate.x / copy.width - 0.5, 0.5 - plate.y / copy.height)
        return replace(plate, x=x, y=y, tip_deg=(plate.tip_deg + degrees) % 360)

    return copy, back
