"""The whole course on a phone's screen: the fingernails, and under them the toenails."""

from datetime import date

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from napsi_core.clinical.course import Course
from napsi_core.clinical.sites import Limb
from napsi_core.clinical.trend import Trend
from napsi_core.language import _, day
from napsi_core.report import layout, verdicts, wording
from napsi_core.report.layout import BODY, Span
from napsi_core.report.sheet import Sheet
from napsi_core.report.timeline import draw_charts

_TALLEST_CHART = 1700  # Pixels; what is not used is cut off.


def history_picture(course: Course, since: date | None = None) -> bytes:
    """A JPEG of the visits from `since` on. The baseline and its noise band are those of the whole course."""
    first_day = since or date.min
    shown = {limb: latest for limb in Limb if (latest := course.latest(limb)) and latest.day >= first_day}
    blocks = layout.warning(wording.warnings(course.warnings))
    for limb, latest in shown.items():
        headline = _("{day}: {total}").format(day=day(latest.day), total=wording.limb_total(latest, limb))
        blocks += [layout.title(str(wording.NAILS_OF[limb]))] if len(shown) > 1 else []
        blocks.append(layout.paragraph(Span(headline, 36, bold=True)))
        if statement := verdicts.since_baseline(course, limb):
            blocks += [layout.paragraph(Span(statement.claim, BODY, bold=True)), layout.note(statement.basis)]
        blocks.append(_chart(course, Trend.of(course, limb).since(first_day), height=14 if len(shown) == 1 else 9))
    if not shown:
        empty = _("No scored visit since {day}").format(day=day(since)) if since else _("No scored visit yet")
        blocks.append(layout.title(empty))
    return layout.page(blocks, gap=8)


def _chart(course: Course, trend: Trend, height: float) -> Image.Image:
    sheet = Sheet(layout.WIDTH, _TALLEST_CHART, em=26, margin=layout.MARGIN)
    sheet.y += 0.4 * sheet.em
    draw_charts(sheet, trend, course.treatments, height)
    canvas = FigureCanvasAgg(sheet.figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels[: round(sheet.y + 0.4 * sheet.em)]).convert("RGB")
