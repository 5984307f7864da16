"""One A4 page to take to an appointment."""

import logging
from collections.abc import Sequence
from datetime import date
from io import BytesIO

import matplotlib
import numpy as np
from PIL import Image

from napsi_core.clinical.course import ALL_NAMES, Course, Nail, Visit
from napsi_core.clinical.score import FINGERNAILS, MAX_NAIL_SCORE
from napsi_core.report import layout, style, wording
from napsi_core.report.comparison import LoadCrop
from napsi_core.report.grid import draw_grid
from napsi_core.report.sheet import Sheet
from napsi_core.report.tile import nail_tile
from napsi_core.report.timeline import Timeline

matplotlib.rcParams["pdf.fonttype"] = 42  # Real text, which can be searched and copied.
logging.getLogger("fontTools").setLevel(logging.WARNING)  # It would log every letter that a report uses.

_A4 = 595, 842  # Points.
_MARGIN = 34
_TILE, _TILE_GAP = (200, 220), 10  # Pixels.
_ABOUT = (
    "NAPSI (Rich and Scher, 2003): each quadrant of a nail scores 1 for any matrix sign and 1 for any bed sign, so 0–8 "
    "a nail. Fungus and injury score too. The noise is estimated from simulated retakes. Reviewers' credentials are "
    "not verified."
)


def report_pdf(course: Course, subject: str, today: date, load_crop: LoadCrop) -> bytes:
    sheet = Sheet(*_A4, em=7.5, margin=_MARGIN)
    sheet.y = _MARGIN - 6
    sheet.write(f"Nail psoriasis report: {subject}", 2, bold=True, lines=1)
    sheet.write(f"Made on {wording.day(today)}. {wording.CAVEAT}", colour=style.MUTED)
    sheet.y += 0.5 * sheet.em
    _warnings(sheet, course)
    if latest := course.latest:
        _summary(sheet, course, latest)
        _nails(sheet, course, latest, load_crop)
        _charts(sheet, course)
    else:
        sheet.write("No scored visit yet.", 1.4)
    sheet.y = sheet.height - _MARGIN - 2 * sheet.em
    sheet.write(_ABOUT, 0.9, style.MUTED)
    file = BytesIO()
    sheet.figure.savefig(file, format="pdf", metadata={"Title": "Nail psoriasis report", "CreationDate": None})
    return file.getvalue()


def _warnings(sheet: Sheet, course: Course) -> None:
    """A band that a later photo missed may still be there, so the latest sighting on each nail is listed."""
    seen = {wording.nail_name(nail): visit for visit in course.visits for nail in visit.nails if nail.reading.pigment}
    if seen:
        newest_first = sorted(seen.items(), key=lambda item: item[1].at, reverse=True)
        places = ", ".join(f"{name.lower()} ({wording.day(visit.at)})" for name, visit in newest_first)
        sheet.write(f"{style.WARNING_MARK} {wording.DARK_BAND} Seen on: {places}.", 1.15, style.WARNING, bold=True)
        sheet.y += 0.5 * sheet.em


def _summary(sheet: Sheet, course: Course, latest: Visit) -> None:
    total = latest.total
    headline = wording.unnamed_mean(latest) or f"NAPSI {total} (matrix {total.matrix}, bed {total.bed})"
    sheet.write(f"{wording.day(latest.at)}: {headline}", 1.45, bold=True)
    baseline, last = course.since_baseline(), course.since_last()
    if baseline and last and last.earlier.id == baseline.earlier.id:
        last = None
    for name, change in (("baseline", baseline), ("the last comparable visit", last)):
        if change:
            verdict = wording.verdict(change, from_baseline=change is baseline)
            sheet.write(f"Since {name} ({wording.day(change.earlier.at)}): {verdict}", 1.2)
            sheet.write(wording.basis(change), colour=style.MUTED, lines=2)
    if not baseline and not last:
        sheet.write("No earlier visit has the same named nails, so no change can be given.", 1.2)
    reviews = [nail.review for nail in latest.listed if nail.review]
    if reviews:
        review = max(reviews, key=lambda review: review.at)
        reviewer = sheet.shortened(review.reviewer, 30 * sheet.em)
        note = f" Note: {latest.note}" if latest.note else ""
        nails = wording.count(len(reviews), "nail")
        sheet.write(
            f"{style.REVIEWED_MARK} {nails} reviewed by {reviewer} on {wording.day(review.at)}.{note}", 1.05, lines=4
        )
    if course.treatments:
        events = (
            f"{sheet.shortened(event.name, 20 * sheet.em)} {'stopped' if event.stopped else 'started'} "
            f"{wording.day(event.day)}"
            for event in reversed(course.treatments)
        )
        sheet.write(f"Treatments, latest first: {'; '.join(events)}.", 1.05, lines=2)
    sheet.y += 0.6 * sheet.em


def _nails(sheet: Sheet, course: Course, latest: Visit, load_crop: LoadCrop) -> None:
    """The latest nails, under the same fingers at baseline."""
    names = [name for name in ALL_NAMES if name in latest.named]
    nails = latest.listed[:FINGERNAILS]
    baseline = course.baseline
    if baseline and baseline.at < latest.at and any(name in baseline.named for name in names):
        _strip(sheet, f"Baseline, {wording.day(baseline.at)}", [baseline.named.get(name) for name in names], load_crop)
    more = f" (the first {FINGERNAILS} nails)" if len(latest.listed) > FINGERNAILS else ""
    _strip(sheet, f"Latest, {wording.day(latest.at)}{more}", nails, load_crop)
    models = ", ".join(sorted({nail.model for nail in nails}))
    sheet.key(
        [
            (style.MATRIX_MARK, style.MATRIX, "matrix sign"),
            (style.BED_MARK, style.BED, "bed sign"),
            ("*", style.INK, "too small to show pits"),
            (style.REVIEWED_MARK, style.INK, "reviewed"),
            ("Model", style.MUTED, models),
        ]
    )
    sheet.y += 0.6 * sheet.em


def _strip(sheet: Sheet, title: str, nails: Sequence[Nail | None], load_crop: LoadCrop) -> None:
    sheet.write(title, bold=True)
    blank = Image.new("RGB", _TILE, style.FAINT)
    strip = layout.row([nail_tile(load_crop(nail), nail.score, _TILE) if nail else blank for nail in nails], _TILE_GAP)
    scale = (sheet.right - sheet.left) / (FINGERNAILS * (_TILE[0] + _TILE_GAP) - _TILE_GAP)
    axes = sheet.axes(sheet.left, strip.width * scale, strip.height * scale)
    axes.imshow(np.asarray(strip), interpolation="none", aspect="auto")
    axes.set_axis_off()
    sheet.y += strip.height * scale
    for column, nail in enumerate(nails):
        x = sheet.left + (column * (_TILE[0] + _TILE_GAP) + _TILE[0] / 2) * scale
        name, score, remark = _caption(nail) if nail else ("", "no photo", "")
        colour = style.WARNING if nail and nail.reading.pigment else style.INK
        sheet.text(x, sheet.y + 0.7 * sheet.em, name, 0.9, colour, align="center")
        sheet.text(x, sheet.y + 1.8 * sheet.em, score, 1, colour, bold=True, align="center")
        sheet.text(x, sheet.y + 2.9 * sheet.em, remark, 0.85, style.MUTED, align="center")
    sheet.y += 3.6 * sheet.em


def _caption(nail: Nail) -> tuple[str, str, str]:
    name, reading = wording.nail_name(nail), nail.reading
    warning = f"{style.WARNING_MARK} " if reading.pigment else ""
    if nail.score is None:
        return name, f"{warning}no score", "struck out" if nail.review else wording.REASONS[reading.state]
    score = f"{warning}{nail.score.napsi}/{MAX_NAIL_SCORE}{'' if reading.pits_visible else '*'}"
    if nail.review:
        return name, f"{score} {style.REVIEWED_MARK}", f"model: {reading.score.napsi if reading.score else 'none'}"
    return name, score, f"likely {wording.span(reading.interval)}" if reading.interval else ""


def _charts(sheet: Sheet, course: Course) -> None:
    """The timeline takes the room that the text above and the grid below leave."""
    visits = [visit for visit in course.visits if visit.total.nails]
    timeline = Timeline(sheet, course, visits)
    room = (sheet.height - _MARGIN - sheet.y) / sheet.em
    # Ems, at most, of the titles, keys, grid and footer, the treatments' lanes, and the unnamed nails' panel.
    fixed = 27 + 8.5 * bool(course.treatments) + 8 * any(visit.unnamed for visit in visits)
    timeline.draw(height=min(24, max(6, room - fixed)))
    if any(visit.named for visit in visits):
        sheet.y += 0.5 * sheet.em
        draw_grid(sheet, course, visits, row_ems=1.15)
