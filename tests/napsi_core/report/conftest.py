import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from napsi_core.report import layout


@pytest.fixture
def written(monkeypatch):
    """A function that gives all the text drawn so far, by Pillow and by matplotlib, with single spaces."""
    texts = []

    def listen(owner, position):
        draw = owner.text

        def text(*args, **options):
            texts.append(args[position])
            return draw(*args, **options)

        monkeypatch.setattr(owner, "text", text)

    listen(ImageDraw.ImageDraw, 2)
    listen(Figure, 3)
    layout.line.cache_clear()
    layout.paragraph.cache_clear()
    return lambda: " ".join(" ".join(texts).split())


@pytest.fixture
def crop():
    return Image.new("RGB", (160, 190), "#d8a098")
