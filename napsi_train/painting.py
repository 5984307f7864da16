"""Faults painted onto nail crops, of which the corpus has too few. For training only."""

import colorsys

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from napsi_core.clinical.findings import CROP_MARGIN
from napsi_core.vision.pixels import OUTSIDE


def _plate_coordinates(crop: Image.Image) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Across and along the plate, ±1 at its edges, and how far each pixel is on it."""
    across, along = np.meshgrid(*(np.linspace(-CROP_MARGIN, CROP_MARGIN, side) for side in crop.size))
    return across, along, ((1 - (np.abs(across) ** 3 + np.abs(along) ** 3)) * 4).clip(0, 1)


def _blend(crop: Image.Image, painted: np.ndarray, opacity: np.ndarray) -> Image.Image:
    pixels = np.asarray(crop)
    return Image.fromarray((pixels + (painted - pixels) * opacity[..., None]).clip(0, 255).astype(np.uint8))


def dark_band(crop: Image.Image, rng: Generator) -> Image.Image:
    """A brown or grey streak from cuticle to free edge."""
    across, along, on_plate = _plate_coordinates(crop)
    middle = rng.uniform(-0.55, 0.55) + along * rng.normal(0, 0.04)
    band = np.exp(-(np.abs((across - middle) / rng.uniform(0.07, 0.4)) ** rng.uniform(2, 5)))
    streaks = np.interp(across - middle, np.linspace(-1, 1, 30), rng.uniform(0.7, 1, 30))
    tint = rng.uniform(0.2, 0.62) * np.array([1, rng.uniform(0.88, 1), rng.uniform(0.75, 1)])
    return _blend(crop, np.asarray(crop) * tint, band * streaks * on_plate)


def polish(crop: Image.Image, rng: Generator) -> Image.Image:
    """Coloured varnish that keeps the light. The corpus's own is nearly all on pale hands in sharp photos."""
    colour = np.array(colorsys.hsv_to_rgb(rng.normal(0.9, 0.2) % 1, rng.uniform(0.55, 1), rng.uniform(0.3, 0.9)))
    if rng.random() < 0.35:  # Black or nearly so, which is no dark band.
        colour = colour * rng.uniform(0, 0.25) + rng.uniform(0.03, 0.15)
    light = np.asarray(crop.convert("L"))[..., None].astype(float)
    glints = (light - np.percentile(light, 85)).clip(0) * 2
    return _blend(crop, colour * (light + 60) + glints, _plate_coordinates(crop)[2])


def cut_off(crop: Image.Image, rng: Generator) -> Image.Image:
    """The photo's edge running across the plate."""
    edge = Image.new("L", (128, 128))
    ImageDraw.Draw(edge).rectangle((0, 0, 128, 64 - rng.uniform(0, 0.25) * 64 / CROP_MARGIN), fill=255)
    mask = edge.rotate(rng.uniform(0, 360)).crop((32, 32, 96, 96)).resize(crop.size)
    return Image.composite(Image.new("RGB", crop.size, OUTSIDE), crop, mask)
