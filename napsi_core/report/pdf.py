"""A report to take to an appointment: an A4 page for each limb, and more only where the text needs them."""

import logging
from collections.abc import Sequence
from datetime import date
from io import BytesIO

import matplotlib
import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image

from napsi_core.clinical.course import Course
from napsi_core.clinical.sites import NAILS_PER_LIMB, Limb
from napsi_core.clinical.trend import Trend
from napsi_core.clinical.visits import Nail, Visit
from napsi_core.language import N_, _, day, listing
from napsi_core.report import layout, style, verdicts, wording
from napsi_core.report.comparison import LoadCrop
from napsi_core.report.sheet import LINE_HEIGHT, Sheet
from napsi_core.report.tile import MARKS, nail_tile, out_of_eight
from napsi_core.report.timeline import draw_charts

matplotlib.rcParams["pdf.fonttype"] = 42  # Real text, which can be searched and copied.
logging.getLogger("fontTools").setLevel(logging.WARNING)  # It would log every letter that a report uses.

_A4 = 595, 842  # Points.
_MARGIN, _EM = 34, 7.5
_FOOTER_TOP = _A4[1] - _MARGIN - 2 * _EM
_TILE, _TILE_GAP = (200, 220), 10  # Pixels.
_NAILS_HEIGHT, _LOWEST_CHART, _TALLEST_CHART = 28, 7, 24  # Ems.
_ABOUT = N_(
    "NAPSI (Rich and Scher, 2003): each quadrant of a nail scores 1 for any matrix sign and 1 for any bed sign, so 0–8 "
    "a nail. Fungus and injury score too. Fingernails and toenails are never added together. Reviewers' credentials "
    "are not verified."
)


def report_pdf(course: Course, subject: str, today: date, load_crop: LoadCrop) -> bytes:
    pages = _Pages(course, subject, today)
    for limb in course.limbs:
        if limb is not course.limbs[0]:
            pages.turn()
        latest = course.scored(limb)[-1]
        baseline = course.baseline(limb) if course.since_baseline(limb) else None
        _summary(pages, course, limb, latest)
        _nails(pages.with_room(_NAILS_HEIGHT), limb, baseline, latest, load_crop)
        _charts(pages, course, Trend.of(course, limb))
    return pages.as_pdf()


class _Pages:
    """Pages get separated, so each says whose it is and carries every warning. Heights are in ems."""

    def __init__(self, course: Course, subject: str, today: date) -> None:
        self.course, self.subject, self.today = course, subject, today
        self.sheets: list[Sheet] = []
        self.turn()
        if no_score := wording.why_no_score(course.visits[-1]) if course.visits else _("No scored visit yet"):
            self.write(no_score, 1.2)

    def turn(self) -> None:
        self.sheets.append(sheet := Sheet(*_A4, em=_EM, margin=_MARGIN))
        sheet.y = _MARGIN - 6
        sheet.write(_("Nail psoriasis report: {subject}").format(subject=self.subject), 2, bold=True, lines=1)
        sheet.write(_("Made on {day}.").format(day=day(self.today)) + f" {wording.CAVEAT}", colour=style.MUTED)
        sheet.y += 0.5 * _EM
        if warnings := wording.warnings(self.course.warnings):
            sheet.write(f"{style.WARNING_MARK} {warnings}", 1.15, style.WARNING, bold=True, lines=20)
            sheet.y += 0.5 * _EM

    @property
    def room(self) -> float:
        return (_FOOTER_TOP - self.sheets[-1].y) / _EM - 1

    def with_room(self, height: float) -> Sheet:
        if height > self.room:
            self.turn()
        return self.sheets[-1]

    def write(self, text: str, scale: float, colour: str = style.INK, *, bold: bool = False, lines: int = 3) -> None:
        self.with_room(lines * scale * LINE_HEIGHT).write(text, scale, colour, bold=bold, lines=lines)

    def as_pdf(self) -> bytes:
        file = BytesIO()
        with PdfPages(file, metadata={"Title": _("Nail psoriasis report"), "CreationDate": None}) as pdf:
            for sheet in self.sheets:
                sheet.y = _FOOTER_TOP
                sheet.write(str(_ABOUT), 0.9, style.MUTED)
                pdf.savefig(sheet.figure)
        return file.getvalue()


def _summary(pages: _Pages, course: Course, limb: Limb, latest: Visit) -> None:
    headline = _("{day}: NAPSI {total}").format(day=day(latest.day), total=wording.limb_total(latest, limb))
    pages.write(headline, 1.45, bold=True)
    if tally := latest.tally(limb):
        parts = _("Matrix {matrix}, bed {bed}.").format(matrix=tally.total.matrix, bed=tally.total.bed)
        pages.write(" ".join([parts, *wording.hidden_pits(tally.nails)]), 1, style.MUTED, lines=6)
    for claim, basis in verdicts.course_of(course, limb):
        pages.write(claim, 1.2)
        if basis:
            pages.write(basis, 1, style.MUTED, lines=6)
    for signature in wording.signatures(latest):
        pages.write(f"{style.REVIEWED_MARK} {signature}", 1.05, lines=8)
    if course.treatments:
        events = (
            (_("{treatment} stopped {day}") if event.stopped else _("{treatment} started {day}")).format(
                treatment=event.name, day=day(event.day)
            )
            for event in reversed(course.treatments)
        )
        pages.write(_("Treatments, latest first: {events}.").format(events="; ".join(events)), 1.05)


def _nails(sheet: Sheet, limb: Limb, baseline: Visit | None, latest: Visit, load_crop: LoadCrop) -> None:
    """The latest nails, under the same ones at baseline."""
    sheet.y += 0.6 * sheet.em
    nails = [nail for nail in latest.listed if nail.limb is limb]
    if baseline:
        same = [baseline.named.get(nail.site) for nail in nails if nail.site]
        _strip(sheet, _("Baseline, {day}").format(day=day(baseline.day)), same, load_crop)
    title = _("Latest, {day} (the first 10 nails)") if len(nails) > NAILS_PER_LIMB else _("Latest, {day}")
    _strip(sheet, title.format(day=day(latest.day)), nails[:NAILS_PER_LIMB], load_crop)
    sheet.key(
        [
            (style.MATRIX_MARK, style.MATRIX, _("matrix sign")),
            (style.BED_MARK, style.BED, _("bed sign")),
            *((mark, style.INK, str(meaning)) for mark, meaning in MARKS.items()),
            (_("Model"), style.MUTED, listing(sorted({nail.model for nail in nails}))),
        ]
    )
    sheet.y += 0.6 * sheet.em


def _strip(sheet: Sheet, title: str, nails: Sequence[Nail | None], load_crop: LoadCrop) -> None:
    sheet.write(title, bold=True)
    blank = Image.new("RGB", _TILE, style.FAINT)
    strip = layout.row([nail_tile(load_crop(nail), nail.score, _TILE) if nail else blank for nail in nails], _TILE_GAP)
    scale = (sheet.right - sheet.left) / (NAILS_PER_LIMB * (_TILE[0] + _TILE_GAP) - _TILE_GAP)
    axes = sheet.axes(sheet.left, strip.width * scale, strip.height * scale)
    axes.imshow(np.asarray(strip), interpolation="none", aspect="auto")
    axes.set_axis_off()
    sheet.y += strip.height * scale
    for column, nail in enumerate(nails):
        x = sheet.left + (column * (_TILE[0] + _TILE_GAP) + _TILE[0] / 2) * scale
        name, score, remark = _caption(nail) if nail else ("", _("no photo"), "")
        colour = style.WARNING if nail and nail.warned else style.INK
        sheet.text(x, sheet.y + 0.7 * sheet.em, name, 0.9, colour, align="center")
        sheet.text(x, sheet.y + 1.8 * sheet.em, score, 1, colour, bold=True, align="center")
        sheet.text(x, sheet.y + 2.9 * sheet.em, remark, 0.85, style.MUTED, align="center")
    sheet.y += 3.6 * sheet.em


def _caption(nail: Nail) -> tuple[str, str, str]:
    name, warning = wording.nail_name(nail), f"{style.WARNING_MARK} " if nail.warned else ""
    if nail.photo:  # The whole name is wider than a tile.
        name = _("#{number}, photo {photo}").format(number=nail.number, photo=nail.photo)
    if nail.score is None:
        return name, warning + _("no score"), _("struck out") if nail.review else wording.why_unscored(nail)
    if nail.review:
        return name, f"{warning}{out_of_eight(nail)} {style.REVIEWED_MARK}", wording.by_model(nail)
    return name, warning + out_of_eight(nail), wording.certainty(nail)


def _charts(pages: _Pages, course: Course, trend: Trend) -> None:
    """The timeline takes the room that the rest leaves, which a trial drawing measures."""
    trial = Sheet(*_A4, em=_EM, margin=_MARGIN)
    draw_charts(trial, trend, course.treatments, _LOWEST_CHART)
    sheet = pages.with_room(trial.y / _EM)
    draw_charts(sheet, trend, course.treatments, min(_TALLEST_CHART, _LOWEST_CHART + pages.room - trial.y / _EM))
