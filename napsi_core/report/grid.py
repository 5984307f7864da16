"""Every nail at every visit, as a table of shaded cells."""

import math
from collections import defaultdict
from functools import cache

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.markers import MarkerStyle
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from napsi_core.clinical.score import MAX_NAIL_SCORE
from napsi_core.clinical.sites import sites_of
from napsi_core.clinical.trend import Trend
from napsi_core.clinical.visits import Nail
from napsi_core.language import _, capitalised, day_and_month
from napsi_core.report import style, wording
from napsi_core.report.sheet import Sheet
from napsi_core.report.tile import MARKS, marked

# One hue from light to dark; its lightest shade still differs from the blank of a missing nail.
_SHADES = LinearSegmentedColormap.from_list("napsi", ["#e9e4f3", "#a08cc8", "#35106b"])
_WHITE_FROM = 5
Cell = tuple[float, str] | None  # The score, and how it is written.


def draw_grid(sheet: Sheet, trend: Trend) -> None:
    """One column a visit, evenly spaced. Cells too narrow for their figures keep only their shade."""
    rows, visits = _rows(trend), trend.visits
    sheet.y += 0.5 * sheet.em
    em, top, height = sheet.em, sheet.y + 1.5 * sheet.em, 1.2 * sheet.em
    left = sheet.left + max(sheet.measure(label, 0.95) for label in rows) + 0.6 * em
    width = min(8 * em, (sheet.right - left) / len(visits))
    sheet.write(_("Each nail, visit by visit"), bold=True)
    sheet.y = top
    axes = sheet.axes(left, width * len(visits), height * len(rows))
    axes.set(xlim=(0, len(visits)), ylim=(len(rows), 0))
    axes.set_axis_off()
    scores = np.array([[cell[0] if cell else np.nan for cell in cells] for cells in rows.values()])
    axes.pcolormesh(scores, cmap=_SHADES, vmin=0, vmax=MAX_NAIL_SCORE)
    axes.hlines(range(len(rows) + 1), 0, len(visits), style.PAPER, lw=em / 12)
    for row, label in enumerate(rows):
        sheet.text(sheet.left, top + (row + 0.5) * height, label, 0.95, style.MUTED)

    figures: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    if width >= 1.3 * em:
        axes.vlines(range(len(visits) + 1), 0, len(rows), style.PAPER, lw=em / 12)
        for row, cells in enumerate(rows.values()):
            for column, cell in enumerate(cells):
                colour = style.PAPER if cell and cell[0] >= _WHITE_FROM else style.INK
                figures[cell[1] if cell else "–", colour].append((column + 0.5, row + 0.5))
    # One collection for each distinct figure is many times faster than one text for each cell.
    for (text, colour), places in figures.items():
        marker, extent = _figure(text)
        size = min(0.95 * em * extent, 0.86 * width)
        xs, ys = zip(*places, strict=True)
        axes.scatter(xs, ys, size**2, colour, marker=marker, lw=0, zorder=3)
    sheet.y += height * len(rows)
    _dates(sheet, trend, left, width)
    sheet.key(_key("".join(text for text, _colour in figures)))


def _rows(trend: Trend) -> dict[str, list[Cell]]:
    """A row for each nail that was ever photographed."""
    rows = {
        capitalised(wording.site_name(site)): [_cell(visit.named.get(site)) for visit in trend.visits]
        for site in sites_of(trend.limb)
        if any(site in visit.named for visit in trend.visits)
    }
    if trend.unnamed:
        means = {visit.id: (tally.mean, f"{tally.mean:.1f}") for visit, tally in trend.unnamed}
        rows[_("Unnamed")] = [means.get(visit.id) for visit in trend.visits]
    return rows


def _cell(nail: Nail | None) -> Cell:
    return (nail.score.napsi, marked(nail)) if nail and nail.score else None


@cache
def _figure(text: str) -> tuple[MarkerStyle, float]:
    """Text as a marker, and that marker's size in ems."""
    path = TextPath((0, 0), text, size=1)
    middle = (np.min(np.asarray(path.vertices)[:, 0]) + np.max(np.asarray(path.vertices)[:, 0])) / 2
    centred = path.transformed(Affine2D().translate(-middle, -0.36))
    return MarkerStyle(centred), 2 * float(np.abs(centred.vertices).max())


def _dates(sheet: Sheet, trend: Trend, left: float, width: float) -> None:
    """As many dates as fit, from the latest back, and a pointer to the baseline."""
    em, visits = sheet.em, trend.visits
    for column in range(len(visits) - 1, -1, -math.ceil(4.8 * em / width)):
        at = visits[column].day
        x = min(left + (column + 0.5) * width, sheet.width - 1.7 * em)
        sheet.text(x, sheet.y + 0.7 * em, day_and_month(at), 0.9, style.MUTED, align="center")
        sheet.text(x, sheet.y + 1.7 * em, f"{at.year}", 0.9, style.MUTED, align="center")
    for column, visit in enumerate(visits):
        if visit is trend.baseline:
            x = left + (column + 0.5) * width
            flipped = x + 5.5 * em > sheet.right
            label, edge = (_("baseline ↑"), x + 0.4 * em) if flipped else (_("↑ baseline"), x - 0.4 * em)
            sheet.text(edge, sheet.y + 2.8 * em, label, 0.9, align="right" if flipped else "left")
            sheet.y += em
    sheet.y += 2.5 * em


def _key(written: str) -> list[tuple[str, str, str]]:
    if not written:
        shades = [("█", to_hex(_SHADES(score / MAX_NAIL_SCORE)), str(score)) for score in (0, 2, 4, 6, 8)]
        return [*shades, ("□", style.MUTED, _("no score"))]
    key = [
        (mark, style.INK, str(meaning)) for mark, meaning in {"–": _("no score"), **MARKS}.items() if mark in written
    ]
    return key + [(_("Unnamed:"), style.INK, _("mean per nail"))] * ("." in written)
