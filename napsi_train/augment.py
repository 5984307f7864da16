"""What cameras, rooms and messengers do to a photo. Applied to healthy and diseased nails alike."""

import io
import math
import string
from functools import cache

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageStat
from scipy.signal import fftconvolve

from napsi_core.clinical.findings import CROP_MARGIN, Plate
from napsi_core.vision.pixels import cut

WARM = np.array([0.6, 0, -1])  # How a lamp's colour differs from daylight's, in each channel's log gain.


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def relight(picture: Image.Image, rng: Generator, strength: float = 1.0) -> Image.Image:
    """Exposure, white balance, contrast and saturation: mostly near daylight, at times a lamp or too much light."""
    exposure, warmth = rng.normal(-0.05, 0.15), rng.normal(0, 0.05)
    if (chance := rng.random()) < 0.22:
        exposure, warmth = rng.uniform(-1.05, -0.1), rng.uniform(-0.12, 0.42)
    elif chance < 0.34:
        exposure = rng.uniform(0.15, 0.5)
    gains = np.exp(exposure + warmth * WARM + strength * rng.normal(0, 0.04, 3))
    gamma, haze = np.exp(strength * rng.normal(0, 0.2)), strength * rng.normal(0, 0.04)
    levels = np.linspace(0, 1, 256) ** gamma * (1 - haze) + haze
    table = (gains[:, None] * levels * 255).clip(0, 255).astype(int)
    return ImageEnhance.Color(picture.point(table.ravel().tolist())).enhance(np.exp(strength * rng.normal(0, 0.2)))


def write_over(picture: Image.Image, rng: Generator) -> Image.Image:
    """A watermark or caption, which in the corpus goes with disease."""
    text = "©" + "".join(rng.choice(list(string.ascii_lowercase * 3 + string.ascii_uppercase + ". "), 11))
    font = ImageFont.load_default(max(6, int(picture.height * log_uniform(rng, 0.06, 0.3))))
    shade, opacity = int(rng.choice([0, 110, 255])), int(rng.integers(50, 200))
    place = rng.uniform(-0.5, 0.4) * picture.width, rng.uniform(0, 0.9) * picture.height
    turn = int(rng.choice([0, 0, 90, 180, 270]))
    mask = Image.new("L", picture.size)
    ImageDraw.Draw(mask).text(place, text, fill=opacity, font=font)
    return Image.composite(Image.new("RGB", picture.size, (shade,) * 3), picture, mask.rotate(turn))


def shake(picture: Image.Image, length: float, degrees: float, bend: float = 0) -> Image.Image:
    """The camera moved by `length` pixels while the shutter was open."""
    along = np.linspace(-0.5, 0.5, 64) * length
    aside = bend * (along**2 - np.mean(along**2)) / max(length, 1)
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    offsets = np.arange(-math.ceil(length / 2) - 1, math.ceil(length / 2) + 2)[:, None]
    rows, columns = (
        (1 - abs(offsets - path)).clip(0) for path in (along * sin + aside * cos, along * cos - aside * sin)
    )
    return _convolved(picture, rows @ columns.T)


def defocus(picture: Image.Image, radius: float) -> Image.Image:
    """A lens spreads each point over a disc."""
    offsets = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
    return _convolved(picture, (radius + 0.5 - np.hypot(*np.meshgrid(offsets, offsets))).clip(0, 1))


def _convolved(picture: Image.Image, kernel: np.ndarray) -> Image.Image:
    rim = len(kernel) // 2
    pixels = np.pad(np.asarray(picture, np.float32), ((rim, rim), (rim, rim), (0, 0)), "edge")
    spread = fftconvolve(pixels, (kernel / kernel.sum()).astype(np.float32)[..., None], "valid", axes=(0, 1))
    return Image.fromarray((spread + 0.5).clip(0, 255).astype(np.uint8))


def blur(picture: Image.Image, sigma: float, rng: Generator) -> Image.Image:
    """Shake, defocus or softness that spreads a point by `sigma` pixels, as a standard deviation, in some direction."""
    if (chance := rng.random()) < 0.5:
        return shake(picture, sigma * math.sqrt(12), rng.uniform(0, 180), rng.normal(0, 0.5))
    return defocus(picture, 2 * sigma) if chance < 0.75 else picture.filter(ImageFilter.GaussianBlur(sigma))


def with_noise(picture: Image.Image, rng: Generator, level: float, channels: int = 3) -> Image.Image:
    noise = rng.standard_normal((picture.height, picture.width, channels), dtype=np.float32) * level
    return Image.fromarray((np.asarray(picture) + noise + 0.5).clip(0, 255).astype(np.uint8))


def degrade(picture: Image.Image, rng: Generator) -> Image.Image:
    """Sharpening, sensor noise and JPEG."""
    if rng.random() < 0.2:
        picture = ImageEnhance.Sharpness(picture).enhance(rng.uniform(1.5, 3.5))
    if rng.random() < 0.3:
        picture = with_noise(picture, rng, rng.uniform(1, 7), int(rng.choice([1, 3])))
    return recompress(picture, int(rng.integers(40, 95))) if rng.random() < 0.55 else picture


def recompress(picture: Image.Image, quality: int) -> Image.Image:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def graft(photo: Image.Image, plate: Plate, donor_crop: Image.Image) -> None:
    """Blend another nail over `plate`, so that disease also appears on ordinary hands, in their light."""
    host_colour = ImageStat.Stat(cut(photo, plate.widened(1.2), (8, 8))).mean
    donor_colour = ImageStat.Stat(donor_crop.resize((14, 14)).crop((3, 3, 11, 11))).mean
    gains = np.sqrt((np.array(host_colour) + 1) / (np.array(donor_colour) + 1))
    layer = donor_crop.point((gains[:, None] * np.arange(256)).clip(0, 255).astype(int).ravel().tolist())
    layer = layer.resize((round(plate.width * CROP_MARGIN), round(plate.length * CROP_MARGIN)))
    layer.putalpha(_plate_mask().resize(layer.size))
    layer = layer.rotate(-plate.tip_deg, Image.Resampling.BILINEAR, expand=True)
    photo.paste(layer, (round(plate.x - layer.width / 2), round(plate.y - layer.height / 2)), layer)


@cache
def _plate_mask() -> Image.Image:
    mask = Image.new("L", (64, 64))
    ImageDraw.Draw(mask).rounded_rectangle((13, 13, 50, 50), radius=14, fill=255)
    return mask.filter(ImageFilter.GaussianBlur(1.5))
