"""The colours, marks and fonts of every picture. Matrix and bed differ in shape as well as in colour."""

from importlib.util import find_spec
from pathlib import Path

PAPER = "#ffffff"
INK = "#1b1f24"
MUTED = "#57606a"
FAINT = "#e6e9ed"
BACKDROP = "#24282e"
# From Okabe and Ito's palette, which stays distinct in every kind of colour blindness.
MATRIX = "#0072b2"
BED = "#e69f00"
WARNING = "#a63c00"
WARNING_PAPER = "#fff0e0"

MATRIX_MARK = "●"
BED_MARK = "▲"
REVIEWED_MARK = "✓"
LOWER_BOUND_MARK = "*"
WARNING_MARK = "⚠"


def font_file(*, bold: bool = False) -> Path:
    """DejaVu Sans, which comes with matplotlib. Finding it this way saves importing that."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).parent / "mpl-data/fonts/ttf" / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
