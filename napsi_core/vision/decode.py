"""Photo bytes to an upright sRGB picture without metadata."""

import io
from dataclasses import dataclass
from datetime import datetime

import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from napsi_core.findings import UnreadablePhotoError

MAX_FILE_BYTES = 100_000_000
MAX_JPEG_PIXELS = 250_000_000  # A JPEG can be decoded at reduced size; other formats only whole.
MAX_OTHER_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")  # Not EPS, which would run Ghostscript.

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # The limits above replace Pillow's, which would refuse a 200-megapixel phone photo.


@dataclass(frozen=True)
class Decoded:
    image: Image.Image
    size: tuple[int, int]  # Of the upright original, which may be larger than `image`.
    taken_at: datetime | None


def decode(data: bytes, side: int | None = None) -> Decoded:
    """With `side`, a large JPEG may come out smaller, but with a long side of at least that."""
    if not data:
        raise UnreadablePhotoError("The file is empty.")
    if len(data) > MAX_FILE_BYTES:
        raise UnreadablePhotoError(f"The file is larger than {MAX_FILE_BYTES // 10**6} MB.")
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        width, height = image.size
        _check_size(image)
        if side:
            image.draft(None, (max(1, width * side // max(image.size)), max(1, height * side // max(image.size))))
        stored_size, taken_at = image.size, _taken_at(image)
        ImageOps.exif_transpose(image, in_place=True)
        size = (width, height) if image.size == stored_size else (height, width)
        return Decoded(_in_srgb(image), size, taken_at)
    except UnidentifiedImageError as error:
        raise UnreadablePhotoError(
            "The file is not a picture, or its start is damaged. JPEG, HEIC, PNG, WebP, AVIF and TIFF all work."
        ) from error
    except (OSError, EOFError, SyntaxError, ValueError, RuntimeError, ImageCms.PyCMSError) as error:
        raise UnreadablePhotoError("The picture is cut off or damaged.") from error


def _check_size(image: Image.Image) -> None:
    # A progressive JPEG needs all its coefficients in memory, at whatever size it is decoded.
    reducible = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
    limit = MAX_JPEG_PIXELS if reducible else MAX_OTHER_PIXELS
    if image.width * image.height > limit:
        raise UnreadablePhotoError(
            f"The picture is too large: {image.width} × {image.height} pixels. "
            f"The limit for this kind of file is {limit // 10**6} megapixels."
        )


def _taken_at(image: Image.Image) -> datetime | None:
    stamp = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    try:
        return datetime.strptime(str(stamp).strip("\0 "), "%Y:%m:%d %H:%M:%S")  # noqa: DTZ007 - a camera's clock
    except ValueError:
        return None


def _in_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white.
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if profile:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        mode = {"CMYK": "CMYK", "GRAY": "L", "Lab ": "LAB"}.get(source.profile.xcolor_space, "RGB")
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
        image = transform.apply(_in_mode(image, mode))
    image = _in_mode(image, "RGB")
    image.getexif().clear()
    image.info.clear()
    return image


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    image.load()
    return image if image.mode == mode else image.convert(mode)  # `convert` copies even when there is nothing to do.
