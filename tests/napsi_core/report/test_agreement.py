"""The chat, the pictures, the PDF and the CSV tell one story."""

import csv
import re
from datetime import date
from io import BytesIO, StringIO

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from bot.texts import history
from napsi_core.clinical.score import NailState
from napsi_core.clinical.sites import Limb
from napsi_core.clinical.trend import Trend
from napsi_core.report import layout
from napsi_core.report.comparison import comparison_picture
from napsi_core.report.history import history_picture
from napsi_core.report.pdf import report_pdf
from napsi_core.report.review import review_sheet
from napsi_core.report.spreadsheet import nails_csv
from tests.napsi_core.courses import LEFT, RIGHT, course, nail, nails, review, seeded, visit, visits

courses = st.lists(visits, min_size=2, max_size=4).map(lambda some: course(*some))
TOTAL = re.compile(r"(\d+/\d+), \d+ of 10 (nails|toenails)")
SINCE_BASELINE = re.compile(r"baseline \([^)]+\): (\d+ → \d+, [^.]+)\.")


@pytest.fixture
def drawn(written, monkeypatch):
    """A function that gives the text of just the picture that it is asked to draw."""
    for name in ("line", "paragraph"):  # Or a line that recurs would be drawn, and heard, only once.
        monkeypatch.setattr(layout, name, getattr(layout, name).__wrapped__)

    def draw(picture, *arguments):
        before = len(written())
        picture(*arguments)
        return written()[before:]

    return draw


def pdf_text(shown, crop):
    pages = PdfReader(BytesIO(report_pdf(shown, "", date(2027, 1, 2), lambda _: crop))).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def csv_totals(shown):
    """Such as {("hand", 2): "14/56"}, by limb and visit, as someone would add them up in a spreadsheet."""
    scores = {}
    for row in csv.DictReader(StringIO(nails_csv([("", shown)]).decode("utf-8-sig"))):
        if row["in_total"] == "yes":
            scores.setdefault((row["limb"], int(row["visit"])), []).append(int(row["napsi"]))
    return {key: f"{sum(some)}/{8 * len(some)}" for key, some in scores.items()}


@seeded
@given(courses)
def test_every_point_of_a_chart_is_the_total_in_the_chat_and_the_csv(shown):
    in_csv = csv_totals(shown)
    for limb, noun in zip(Limb, ("nails", "toenails"), strict=True):
        for one, tally in Trend.of(shown, limb).points:
            figure = f"{tally.total.napsi}/{tally.total.maximum}"
            assert figure == in_csv[limb, shown.visits.index(one) + 1]
            assert (figure, noun) in TOTAL.findall(history.visit_label(shown, one))


# Drawing is slow, so there are few examples, and a failing one is not shrunk.
@settings(seeded, max_examples=5, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(shown=courses)
def test_the_latest_totals_and_the_verdicts_are_the_same_in_every_view(drawn, crop, shown):
    chat, chart, pdf = history.summary(shown), drawn(history_picture, shown), pdf_text(shown, crop)
    assert TOTAL.findall(chat) == TOTAL.findall(chart) == TOTAL.findall(pdf)
    assert {figure for figure, _ in TOTAL.findall(chat)} <= set(csv_totals(shown).values())
    assert SINCE_BASELINE.findall(chat) == SINCE_BASELINE.findall(chart) == SINCE_BASELINE.findall(pdf)
    for change in filter(None, map(shown.since_baseline, shown.limbs)):
        pair = shown, change.earlier, change.later
        compared = history.comparison(*pair), drawn(comparison_picture, *pair, lambda _: crop)
        assert any(all(verdict in view for view in compared) for verdict in SINCE_BASELINE.findall(chat))


def test_a_dark_band_stays_in_every_view_after_visits_of_the_other_hand(drawn, crop):
    later = visit(30, nails(RIGHT)), visit(60, nails(RIGHT))
    shown = course(visit(0, [nail(LEFT[3], warned=True)]), *later)
    views = (
        history.summary(shown),
        history.comparison(shown, *later),
        history.visit(later[1], shown.warnings, ""),
        drawn(history_picture, shown, date(2026, 3, 1)),
        drawn(comparison_picture, shown, *later, lambda _: crop),
        drawn(review_sheet, [(one, crop) for one in later[1].nails], shown.warnings),
        pdf_text(shown, crop),
    )
    for view in views:
        assert "needs a look in person, whatever the score. Seen on: left ring (5 Jan 2026)." in view


@pytest.mark.parametrize("earlier", [[], [visit(-30, nails(LEFT))]], ids=["the only visit", "the latest"])
@pytest.mark.parametrize(
    ("options", "reason"),
    [({"review": review()}, "a clinician struck out its nails"), ({"refused": NailState.POLISH}, "nail polish")],
)
def test_a_visit_without_a_score_says_what_happened(crop, earlier, options, reason):
    shown = course(*earlier, visit(0, nails(LEFT, **options)))
    for view in (history.summary(shown), pdf_text(shown, crop)):
        assert f"The visit of 5 Jan 2026 has no score: {reason}." in view
        assert "No visits yet" not in view
