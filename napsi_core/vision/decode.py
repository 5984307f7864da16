"""Photo bytes to pixels, or to a message that says why not."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import pillow_heif
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from napsi_core.clinical.findings import UnreadablePhotoError
from napsi_core.vision.photo import EXIF_ORIENTATIONS, Decoded, Orientation, Size

MAX_FILE_BYTES = 100_000_000
MAX_JPEG_PIXELS = 250_000_000  # A JPEG can be decoded at reduced size; other formats only whole.
MAX_OTHER_PIXELS = 64_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")  # Not EPS, which would run Ghostscript.

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # The limits above replace Pillow's, which would refuse a 200-megapixel phone photo.


def decode(data: bytes, side: int | None = None) -> Decoded:
    """With `side`, a large JPEG may come out smaller, but with a long side of at least that."""
    with _opened(data, side) as (image, size):
        taken_at = _taken_at(image)
        image.load()  # Before the orientation is read: a TIFF turns itself as it loads.
        orientation = EXIF_ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), Orientation())
        to_srgb = _colour_transform(image.info.get("icc_profile"))
        pixels = _opaque(image, to_srgb.input_mode if to_srgb else "RGB")
        return Decoded(orientation.sides(size), taken_at, pixels, orientation, to_srgb)


def comes_out_smaller(data: bytes, side: int) -> bool:
    """Whether `decode` would reduce it. Only the header is read."""
    with _opened(data, side) as (image, size):
        return image.size != size


@contextmanager
def _opened(data: bytes, side: int | None) -> Iterator[tuple[Image.Image, Size]]:
    """The picture, not yet decoded, and its full size. Whatever fails meanwhile becomes `UnreadablePhotoError`."""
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
        yield image, (width, height)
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


def _colour_transform(profile: bytes | None) -> ImageCms.ImageCmsTransform | None:
    if not profile:
        return None
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    mode = {"CMYK": "CMYK", "GRAY": "L", "Lab ": "LAB"}.get(source.profile.xcolor_space, "RGB")
    return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")


def _opaque(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white.
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)  # `convert` copies even with nothing to do.
