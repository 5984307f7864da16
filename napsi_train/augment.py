"""What cameras, rooms and messengers do to a photo. Applied to healthy and diseased nails alike."""

import io
import string
from functools import cache

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageStat

from napsi_core.clinical.findings import CROP_MARGIN, Plate
from napsi_core.vision.pixels import cut


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def relight(picture: Image.Image, rng: Generator, strength: float = 1.0) -> Image.Image:
    """Exposure, white balance, contrast and saturation."""
    gains = np.exp(strength * (rng.normal(-0.08, 0.18) + rng.normal(0, 0.05, 3)))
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


def degrade(picture: Image.Image, rng: Generator) -> Image.Image:
    """Softness or sharpening, sensor noise and JPEG."""
    chance = rng.random()
    if chance < 0.15:
        picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.9)))
    elif chance < 0.35:
        picture = ImageEnhance.Sharpness(picture).enhance(rng.uniform(1.5, 3.5))
    if rng.random() < 0.2:
        noise = rng.standard_normal((picture.height, picture.width, 1), dtype=np.float32) * rng.uniform(1, 6)
        picture = Image.fromarray((np.asarray(picture) + noise).clip(0, 255).astype(np.uint8))
    return recompress(picture, int(rng.integers(40, 95))) if rng.random() < 0.5 else picture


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
