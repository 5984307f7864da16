"""Scores and treatments over real dates."""

import math
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import MaxNLocator

from napsi_core.clinical.course import Course, Visit, noise_threshold
from napsi_core.clinical.score import MAX_NAIL_SCORE, Total
from napsi_core.report import style, wording
from napsi_core.report.sheet import Sheet
from napsi_core.report.trend import Point, Trend, therapies, unnamed_mean

MAX_LANES = 4
_BAND, _REVIEWED, _TREATMENT = "#d5dbe3", "#007a5a", "#8c6bb1"
_FEW_POINTS = 30  # With more, marks shrink.
_EPOCH = date(1970, 1, 1)  # Matplotlib counts days from here.


class _Label(NamedTuple):
    visit: Visit
    over: float  # The score above which it is written.
    text: str
    colour: str = style.INK


class Timeline:
    """Panels that share one date axis, which spans the given visits. Heights are in ems."""

    def __init__(self, sheet: Sheet, course: Course, visits: Sequence[Visit]) -> None:
        self.sheet, self.course, self.visits = sheet, course, visits
        self.left, self.right = sheet.left + 2 * sheet.em, sheet.right - 0.5 * sheet.em
        first, last = _days(visits[0].at), _days(visits[-1].at)
        events = [_days(treatment.day) for treatment in course.treatments]
        near = [day for day in events if first - 14 <= day <= last + 90]
        first, last = min([first, *near]), max([last, *near])
        pad = max(0.05 * (last - first), 0.01) if last > first else 14
        self.start, self.end = first - pad, last + pad
        self.events = [day for day in events if self.start < day < self.end]
        self.dot = sheet.em * (0.6 if len(visits) <= _FEW_POINTS else 0.22)

    def draw(self, height: float) -> None:
        """As tall as `height` and the panels' titles, keys and treatments."""
        trend, shown = Trend.of(self.course), {visit.id for visit in self.visits}
        main = [point for point in trend.main if point.visit.id in shown]
        reviewed = [point for point in trend.reviewed if point.visit.id in shown]
        means = [(visit, mean) for visit in self.visits if (mean := unnamed_mean(visit)) is not None]
        if main or reviewed:
            self._named(trend, main, reviewed, height)
        if means:
            self._unnamed(means, 3.5 if main or reviewed else height)
        self._dates()
        self._treatments()

    def _named(self, trend: Trend, main: list[Point], reviewed: list[Point], height: float) -> None:
        sheet, nails = self.sheet, len(trend.names)
        chosen = self.course.baseline
        baseline = next((point for point in trend.main if chosen and point.visit.id == chosen.id), None)
        if chosen and 2 * Total.of(nail.score for nail in chosen.named.values()).nails < nails:
            baseline = None  # Its point is mostly other visits' scores, so a band round it would mislead.
        noise = noise_threshold(nails, self.course.sigma)
        sheet.write(f"NAPSI of {wording.count(nails, 'named nail')} (0–{nails * MAX_NAIL_SCORE})", bold=True)
        key = [("■", style.INK, "model's total")] * (not trend.all_reviewed)
        key += [("◆", _REVIEWED, "reviewed total")] * bool(reviewed)
        key += [(style.MATRIX_MARK, style.MATRIX, "matrix"), (style.BED_MARK, style.BED, "bed")]
        key += [("█", _BAND, "baseline ± noise")] * bool(baseline)
        if not all(point.whole for point in main + reviewed):
            key.append(("□", style.INK, "hollow: missing nails or unseen pits filled in from other visits"))
        sheet.key(key)
        if trend.outdated:
            sheet.write(f"Left out until scored again by the new model: {wording.count(trend.outdated, 'visit')}.")
        highest = max([point.napsi for point in main + reviewed] + [baseline.napsi + noise if baseline else 0])
        axes = self._panel(max(highest * 1.18, 6), height)
        if baseline:
            # Scores are whole numbers, so the band ends between the last that may be noise and the first that isn't.
            reach = math.ceil(noise) - 0.5
            axes.axhspan(max(0, baseline.napsi - reach), baseline.napsi + reach, color=_BAND, alpha=0.7, lw=0)
        days = [_days(point.visit.at) for point in main]
        for values, colour, marker in (
            ([point.matrix for point in main], style.MATRIX, "o"),
            ([point.bed for point in main], style.BED, "^"),
        ):
            axes.plot(days, values, color=colour, marker=marker, ms=self.dot * 0.75, mew=0, lw=sheet.em * 0.08)
        if not trend.all_reviewed:
            self._totals(axes, main, style.INK, "s", "-")
        self._totals(axes, reviewed, _REVIEWED, "D", "-" if trend.all_reviewed else "--")
        labels = {point.visit.id: _Label(point.visit, point.napsi, str(point.napsi)) for point in main if point.whole}
        for point in reviewed:
            model = labels.pop(point.visit.id, None)
            if point.whole:
                over = max(point.napsi, model.over if model else 0)
                labels[point.visit.id] = _Label(point.visit, over, str(point.napsi), _REVIEWED)
        self._label(axes, sorted(labels.values(), key=lambda label: label.visit.at))

    def _totals(self, axes: Axes, points: Sequence[Point], colour: str, marker: str, dashes: str) -> None:
        days, values = [_days(point.visit.at) for point in points], [point.napsi for point in points]
        axes.plot(days, values, color=colour, ls=dashes, lw=self.dot * 0.12 + self.sheet.em * 0.07)
        faces = [colour if point.whole else style.PAPER for point in points]
        axes.scatter(days, values, self.dot**2, faces, marker=marker, edgecolors=colour, lw=self.dot / 7, zorder=3)

    def _unnamed(self, means: Sequence[tuple[Visit, float]], height: float) -> None:
        self.sheet.write(f"Unnamed nails: mean NAPSI per nail (0–{MAX_NAIL_SCORE})", bold=True)
        self.sheet.write("Not joined, since the photos may show different nails.", colour=style.MUTED)
        axes = self._panel(MAX_NAIL_SCORE * (1.12 if height > 4 else 1.6), height)
        axes.set_yticks(range(0, MAX_NAIL_SCORE + 1, 2 if height > 4 else MAX_NAIL_SCORE))
        days, values = [_days(visit.at) for visit, _ in means], [mean for _, mean in means]
        axes.scatter(days, values, self.dot**2, style.INK, zorder=3, clip_on=False)
        self._label(axes, [_Label(visit, mean, f"{mean:.1f}") for visit, mean in means])

    def _panel(self, top: float, height: float) -> Axes:
        sheet = self.sheet
        sheet.y += 0.3 * sheet.em
        axes = sheet.axes(self.left, self.right - self.left, height * sheet.em)
        sheet.y += (height + 0.4) * sheet.em
        axes.set(xlim=(self.start, self.end), ylim=(-0.03 * top, top), axisbelow=True)
        axes.spines[:].set_visible(False)
        axes.xaxis.set_visible(False)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.tick_params(length=0, labelsize=sheet.em * 0.95, labelcolor=style.MUTED, pad=sheet.em / 3)
        axes.grid(axis="y", color=style.FAINT, lw=sheet.em / 14)
        axes.vlines(self.events, 0, top, _TREATMENT, ":", lw=sheet.em / 14, zorder=1)
        return axes

    def _label(self, axes: Axes, labels: Sequence[_Label]) -> None:
        """Figures over the points, from the latest back, wherever there is room."""
        em, free = self.sheet.em, math.inf
        for visit, over, text, colour in reversed(labels):
            x, y = axes.transData.transform((_days(visit.at), over))
            if x < free:
                self.sheet.text(x, self.sheet.height - y - em, text, colour=colour, bold=True, align="center")
                free = x - self.sheet.measure(f"{text} ", bold=True) if len(self.visits) <= _FEW_POINTS else -math.inf

    def _dates(self) -> None:
        sheet = self.sheet
        locator = AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
        first, last = (datetime.combine(_EPOCH, datetime.min.time()) + timedelta(day) for day in (self.start, self.end))
        ticks = [day for day in locator.tick_values(first, last) if self.start <= day <= self.end]  # type: ignore[no-untyped-call]
        formatter = ConciseDateFormatter(locator)  # type: ignore[no-untyped-call]
        formatter.formats[2] = formatter.zero_formats[2] = "%d %b"
        for day, label in zip(ticks, formatter.format_ticks(ticks), strict=True):  # type: ignore[no-untyped-call]
            half = sheet.measure(label, 0.95) / 2
            sheet.text(self._x(day), sheet.y - 0.3 * sheet.em, "╵", 0.8, style.MUTED, align="center")
            x = min(self._x(day), sheet.width - half - 2)
            sheet.text(x, sheet.y + 0.5 * sheet.em, label, 0.95, style.MUTED, align="center")
        sheet.y += 1.4 * sheet.em

    def _treatments(self) -> None:
        sheet, lanes = self.sheet, []
        for therapy in therapies(self.course.treatments):
            bars = [
                (_days(start or stop or _EPOCH), _days(stop) if stop else math.inf) for start, stop in therapy.periods
            ]
            if bars := [(start, stop) for start, stop in bars if start < self.end and stop > self.start]:
                lanes.append((therapy.name, bars))
        if not lanes:
            return
        shown = sorted(lanes, key=lambda lane: lane[1][-1][::-1])[-MAX_LANES:]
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
            label = sheet.shortened(f"stopped {name}" if only_stopped else name, self.right - self.left, 0.95)
            x = min(self._x(max(bars[0][0], self.start)), self.right - sheet.measure(label, 0.95))
            sheet.text(x, sheet.y + 0.55 * sheet.em, label, 0.95)
            sheet.y += height
        if len(lanes) > MAX_LANES:
            sheet.write(f"And {wording.count(len(lanes) - MAX_LANES, 'earlier treatment')}.", colour=style.MUTED)

    def _x(self, day: float) -> float:
        return self.left + (day - self.start) / (self.end - self.start) * (self.right - self.left)


def _days(when: date) -> float:
    """By the local clock, so that a visit is drawn on the day under which it is filed."""
    hours = when.hour + when.minute / 60 + when.second / 3600 if isinstance(when, datetime) else 0
    return when.toordinal() - _EPOCH.toordinal() + hours / 24
