"""The whole course on one phone screen."""

from datetime import date

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from napsi_core.clinical.course import Course, Visit
from napsi_core.report import layout, wording
from napsi_core.report.grid import draw_grid
from napsi_core.report.layout import BODY, TITLE, Span
from napsi_core.report.sheet import Sheet
from napsi_core.report.timeline import Timeline

_TALLEST_CHART = 1700  # Pixels; what is not used is cut off.


def history_picture(course: Course, since: date | None = None) -> bytes:
    """A JPEG of the visits from `since` on. The baseline and its noise band are those of the whole course."""
    visits = [visit for visit in course.visits if visit.total.nails and (since is None or visit.at.date() >= since)]
    if not visits:
        empty = f"No scored visit since {wording.day(since)}" if since else "No scored visit yet"
        blocks = [layout.line(Span(empty, TITLE, bold=True))]
    else:
        latest = visits[-1]
        blocks = [
            layout.paragraph(
                Span(f"{wording.day(latest.at)}: {wording.unnamed_mean(latest) or latest.total}", TITLE, bold=True)
            )
        ]
        if change := course.since_baseline():
            verdict = wording.verdict(change, from_baseline=True)
            blocks.append(layout.paragraph(Span(f"Since baseline: {verdict}", BODY, bold=True)))
            blocks.append(layout.note(wording.basis(change)))
    if course.visits and (dark_band := wording.dark_band(course.visits[-1].nails)):
        blocks.append(layout.warning(dark_band))
    return layout.page([*blocks, _chart(course, visits)] if visits else blocks, gap=8)


def _chart(course: Course, visits: list[Visit]) -> Image.Image:
    sheet = Sheet(layout.WIDTH, _TALLEST_CHART, em=26, margin=layout.MARGIN)
    sheet.y += 0.4 * sheet.em
    Timeline(sheet, course, visits).draw(height=14)
    if any(visit.named for visit in visits):
        sheet.y += 0.5 * sheet.em
        draw_grid(sheet, course, visits, row_ems=1.25)
    canvas = FigureCanvasAgg(sheet.figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels[: round(sheet.y)]).convert("RGB")
