"""A trend's points and the treatments, over real dates."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.dates import AutoDateLocator
from matplotlib.ticker import MaxNLocator

from napsi_core.clinical.score import MAX_NAIL_SCORE, Total
from napsi_core.clinical.sites import Limb
from napsi_core.clinical.treatments import Treatment, periods
from napsi_core.clinical.trend import Link, Point, Trend
from napsi_core.language import _, day_and_month, month, ngettext
from napsi_core.report import style
from napsi_core.report.grid import draw_grid
from napsi_core.report.sheet import Sheet
from napsi_core.report.tile import MARKS, starred

MAX_LANES = 4
_BAND, _REVIEWED, _TREATMENT = "#d5dbe3", "#007a5a", "#8c6bb1"
_GREY = "#9aa3ad"
_FEW_POINTS = 30  # With more, marks shrink.
_EPOCH = date(1970, 1, 1)  # Matplotlib counts days from here.


def draw_charts(sheet: Sheet, trend: Trend, treatments: Sequence[Treatment], height: float) -> None:
    """The timeline, whose main panel is `height` ems tall, and under it the grid."""
    if trend.visits:
        _Timeline(sheet, trend, treatments).draw(height)
    if trend.points:
        draw_grid(sheet, trend)
    if trend.outdated:
        note = ngettext(
            "Left out until one model has scored them all: {count} visit.",
            "Left out until one model has scored them all: {count} visits.",
            trend.outdated,
        )
        sheet.write(note.format(count=trend.outdated))


class _Timeline:
    """Panels that share one date axis, which spans the trend's visits. Heights are in ems."""

    def __init__(self, sheet: Sheet, trend: Trend, treatments: Sequence[Treatment]) -> None:
        self.sheet, self.trend, self.treatments = sheet, trend, treatments
        self.left, self.right = sheet.left + 2 * sheet.em, sheet.right - 0.5 * sheet.em
        first, last = _days(trend.visits[0].day), _days(trend.visits[-1].day)
        events = [_days(treatment.day) for treatment in treatments]
        near = [day for day in events if first - 14 <= day <= last + 90]
        first, last = min([first, *near]), max([last, *near])
        pad = 0.06 * (last - first) or 14
        self.start, self.end = first - pad, last + pad
        self.events = [day for day in events if self.start < day < self.end]
        self.dot = sheet.em * (0.6 if len(trend.visits) <= _FEW_POINTS else 0.3)

    def draw(self, height: float) -> None:
        """As tall as `height` and the panels' titles, keys and treatments."""
        if self.trend.points:
            self._totals(height)
        if self.trend.unnamed:
            self._unnamed(3.5 if self.trend.points else height)
        self._dates()
        self._treatments()

    def _totals(self, height: float) -> None:
        sheet, trend, count = self.sheet, self.trend, len(self.trend.usual_sites)
        if trend.limb is Limb.HAND:
            title = ngettext("NAPSI of {count} nail (0–{most})", "NAPSI of {count} nails (0–{most})", count)
        else:
            title = ngettext("NAPSI of {count} toenail (0–{most})", "NAPSI of {count} toenails (0–{most})", count)
        sheet.write(title.format(count=count, most=count * MAX_NAIL_SCORE), bold=True)
        sheet.key(self._key())
        highest = max(*(point.tally.total.napsi for point in trend.points), trend.noise.stop if trend.noise else 0)
        axes = self._panel(max(highest * (1 + 2.4 / height), 6), height)
        if trend.noise:
            axes.axhspan(max(0, trend.noise.start - 0.5), trend.noise.stop - 0.5, color=_BAND, alpha=0.7, lw=0)
        usual = [point for point in trend.points if trend.is_usual(point)]
        links = [link for link in trend.links if trend.is_usual(link.later)]
        parts: tuple[tuple[Callable[[Total], int], str, str], ...] = (
            (lambda total: total.matrix, style.MATRIX, "o"),
            (lambda total: total.bed, style.BED, "^"),
        )
        for part, colour, marker in parts:
            _join(axes, links, part, colour, self.dot * 0.13)
            axes.scatter(*_places(usual, part), (0.7 * self.dot) ** 2, colour, marker=marker, lw=0, zorder=2)
        _join(axes, [link for link in trend.links if not trend.is_usual(link.later)], _napsi, _GREY, self.dot * 0.13)
        _join(axes, links, _napsi, style.INK, self.dot * 0.12 + sheet.em * 0.07)
        for is_reviewed, colour, marker in ((False, style.INK, "s"), (True, _REVIEWED, "D")):
            points = [point for point in trend.points if bool(point.tally.reviewed) is is_reviewed]
            faces = [self._face(point, colour) for point in points]
            size, edge = self.dot**2, self.dot / 7
            axes.scatter(*_places(points, _napsi), size, faces, marker=marker, edgecolors=colour, lw=edge, zorder=3)
        self._label(axes, [(point, point.tally.total.napsi, self._figure(point)) for point in trend.points])

    def _face(self, point: Point, colour: str) -> str:
        if not self.trend.is_usual(point):
            return style.PAPER
        return _GREY if point.tally.is_lower_bound else colour

    def _figure(self, point: Point) -> str:
        total = point.tally.total
        figure = total.napsi if self.trend.is_usual(point) else f"{total.napsi}/{total.maximum}"
        return starred(figure, is_lower_bound=point.tally.is_lower_bound)

    def _key(self) -> list[tuple[str, str, str]]:
        trend, tallies = self.trend, [point.tally for point in self.trend.points]
        entries = (
            (not all(tally.reviewed for tally in tallies), "■", style.INK, _("model's total")),
            (any(tally.reviewed for tally in tallies), "◆", _REVIEWED, _("reviewed total")),
            (True, style.MATRIX_MARK, style.MATRIX, _("matrix")),
            (True, style.BED_MARK, style.BED, _("bed")),
            (bool(trend.noise), "█", _BAND, _("baseline ± noise")),
            (not all(map(trend.is_usual, trend.points)), "□", style.INK, _("other nails, so not comparable")),
            (any(tally.is_lower_bound for tally in tallies), "■*", _GREY, str(MARKS[style.LOWER_BOUND_MARK])),
            (not all(link.is_exact for link in trend.links), "···", style.INK, _("the change may be smaller")),
        )
        return [(mark, colour, meaning) for is_drawn, mark, colour, meaning in entries if is_drawn]

    def _unnamed(self, height: float) -> None:
        points = self.trend.unnamed
        self.sheet.write(_("Unnamed nails: mean NAPSI per nail (0–8)"), bold=True)
        self.sheet.write(_("Not joined, since the photos may show different nails."), colour=style.MUTED)
        axes = self._panel(MAX_NAIL_SCORE * (1 + 2.1 / height), height)
        axes.set_yticks(range(0, MAX_NAIL_SCORE + 1, 2 if height > 4 else MAX_NAIL_SCORE))
        days, means = [_days(point.visit.day) for point in points], [point.tally.mean for point in points]
        axes.scatter(days, means, self.dot**2, style.INK, zorder=3, clip_on=False)
        figures = (starred(f"{tally.mean:.1f}", is_lower_bound=tally.is_lower_bound) for _visit, tally in points)
        self._label(axes, list(zip(points, means, figures, strict=True)))

    def _panel(self, top: float, height: float) -> Axes:
        sheet = self.sheet
        sheet.y += 0.3 * sheet.em
        axes = sheet.axes(self.left, self.right - self.left, height * sheet.em)
        sheet.y += (height + 0.4) * sheet.em
        axes.set(xlim=(self.start, self.end), ylim=(-0.45 / height * top, top), axisbelow=True)
        axes.spines[:].set_visible(False)
        axes.xaxis.set_visible(False)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.tick_params(length=0, labelsize=sheet.em * 0.95, labelcolor=style.MUTED, pad=sheet.em / 3)
        axes.grid(axis="y", color=style.FAINT, lw=sheet.em / 14)
        axes.vlines(self.events, 0, top, _TREATMENT, ":", lw=sheet.em / 14, zorder=1)
        return axes

    def _label(self, axes: Axes, figures: Sequence[tuple[Point, float, str]]) -> None:
        """Each figure over its point, from the latest back, wherever there is room. Of many points, the latest only."""
        sheet, free = self.sheet, math.inf
        for point, value, text in reversed(figures if len(figures) <= _FEW_POINTS else figures[-1:]):
            x, y = axes.transData.transform((_days(point.visit.day), value))
            half = sheet.measure(text, bold=True) / 2
            x = min(x, sheet.width - half - 2)
            if x + half < free:
                colour = _REVIEWED if point.tally.reviewed else style.INK
                sheet.text(x, sheet.height - y - sheet.em, text, colour=colour, bold=True, align="center")
                free = x - half - sheet.em / 4

    def _dates(self) -> None:
        sheet = self.sheet
        locator = AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
        first, last = (datetime.combine(_EPOCH, time()) + timedelta(day) for day in (self.start, self.end))
        ticks = locator.tick_values(first, last)  # type: ignore[no-untyped-call]
        days = [_EPOCH + timedelta(tick) for tick in ticks if self.start <= tick <= self.end and tick.is_integer()]
        by_month = len(days) > 1 and all(day.day == 1 for day in days)
        for day in days:
            label = day_and_month(day) if not by_month else str(day.year) if day.month == 1 else month(day)
            x, half = self._x(_days(day)), sheet.measure(label, 0.95) / 2
            sheet.text(x, sheet.y - 0.3 * sheet.em, "╵", 0.8, style.MUTED, align="center")
            sheet.text(min(x, sheet.width - half - 2), sheet.y + sheet.em / 2, label, 0.95, style.MUTED, align="center")
        sheet.y += 1.4 * sheet.em

    def _treatments(self) -> None:
        sheet, lanes = self.sheet, defaultdict(list)
        for period in periods(self.treatments):
            stop = _days(period.stop) if period.stop else math.inf
            start = _days(period.start) if period.start else stop
            if start < self.end and stop > self.start:
                lanes[period.name].append((start, stop))
        if not lanes:
            return
        shown = sorted(lanes.items(), key=lambda lane: lane[1][-1][::-1])[-MAX_LANES:]
        shown.sort(key=lambda lane: lane[1][0])
        height = 1.7 * sheet.em
        axes = sheet.axes(self.left, self.right - self.left, len(shown) * height)
        axes.set(xlim=(self.start, self.end), ylim=(len(shown), 0))
        axes.set_axis_off()
        for lane, (name, bars) in enumerate(shown):
            for start, stop in bars:
                ends = [max(start, self.start), min(stop, self.end)]
                axes.plot(ends, [lane + 0.82] * 2, color=_TREATMENT, lw=0.3 * sheet.em, solid_capstyle="butt")
            ticks = [day for bar in bars for day in bar if self.start < day < self.end]
            axes.vlines(ticks, lane + 0.64, lane + 1, _TREATMENT, lw=0.15 * sheet.em)
            only_stopped = all(start == stop for start, stop in bars)
            label = _("stopped {treatment}").format(treatment=name) if only_stopped else name
            label = sheet.shortened(label, self.right - self.left, 0.95)
            x = min(self._x(max(bars[0][0], self.start)), self.right - sheet.measure(label, 0.95))
            sheet.text(x, sheet.y + 0.55 * sheet.em, label, 0.95)
            sheet.y += height
        if count := len(lanes) - len(shown):
            note = ngettext("And {count} earlier treatment.", "And {count} earlier treatments.", count)
            sheet.write(note.format(count=count), colour=style.MUTED)

    def _x(self, day: float) -> float:
        return self.left + (day - self.start) / (self.end - self.start) * (self.right - self.left)


def _days(day: date) -> float:
    return (day - _EPOCH).days


def _napsi(total: Total) -> int:
    return total.napsi


def _places(points: Sequence[Point], value: Callable[[Total], int]) -> tuple[list[float], list[int]]:
    return [_days(point.visit.day) for point in points], [value(point.tally.total) for point in points]


def _join(axes: Axes, links: Sequence[Link], value: Callable[[Total], int], colour: str, width: float) -> None:
    for is_exact, dashes in ((True, "solid"), (False, "dotted")):
        ends = (_places([link.earlier, link.later], value) for link in links if link.is_exact is is_exact)
        lines = [list(zip(days, values, strict=True)) for days, values in ends]
        axes.add_collection(LineCollection(lines, colors=colour, linewidths=width, linestyles=dashes), autolim=False)
