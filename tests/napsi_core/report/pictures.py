from io import BytesIO

import numpy as np
from PIL import Image, ImageColor


def sendable(data):
    """The picture, once it is known to be within Telegram's limits for a photo."""
    image = Image.open(BytesIO(data))
    assert len(data) <= 10 * 2**20
    assert image.width + image.height <= 10_000
    assert max(image.size) <= 20 * min(image.size)
    return image.convert("RGB")


def where(image, colour, tolerance=12):
    """The pixels that have this colour."""
    return np.abs(np.asarray(image, int) - ImageColor.getrgb(colour)).max(axis=2) <= tolerance
