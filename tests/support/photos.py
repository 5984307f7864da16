"""Pictures to send."""

import io

from PIL import Image


def jpeg(picture, quality=92):
    picture.save(data := io.BytesIO(), "JPEG", quality=quality)
    return data.getvalue()


def drawn_jpeg(side=None, **options):
    """The drawn hand, optionally reduced to this long side. `options` are those of `drawn_hand`."""
    from napsi_core.report.sample import drawn_hand

    data = drawn_hand(**options)
    if side is None:
        return data
    picture = Image.open(io.BytesIO(data))
    picture.thumbnail((side, side))
    return jpeg(picture)


def variant(data, number):
    """The same picture with `number` marked along its top edge, so that it stays a different file when recompressed."""
    picture = Image.open(io.BytesIO(data)).convert("RGB")
    for bit in range(16):
        picture.paste("white" if number >> bit & 1 else "black", (8 * bit, 0, 8 * bit + 8, 4))
    return jpeg(picture)
