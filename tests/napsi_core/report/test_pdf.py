from datetime import date
from io import BytesIO

import pytest
from pypdf import PdfReader

from napsi_core.clinical.course import ALL_NAMES, Treatment
from napsi_core.clinical.score import NailState
from napsi_core.report import wording
from napsi_core.report.pdf import report_pdf
from napsi_core.report.sheet import Sheet
from tests.napsi_core.courses import AWKWARD, LEFT, course, nail, nails, review, visit

pytestmark = pytest.mark.filterwarnings("error")


def read(shown, crop, subject="Subject"):
    (page,) = PdfReader(BytesIO(report_pdf(shown, subject, date(2027, 1, 2), lambda _: crop))).pages
    return " ".join(page.extract_text().split()), page


def test_one_page_holds_the_course_and_users_text_as_written(crop):
    first = visit(0, nails(LEFT, 4, 4, review=review(3, 3)))
    last = visit(90, nails(LEFT, 2, 2, review=review(1, 0, by=f"Dr {AWKWARD}")), note=f"See\n{AWKWARD} 💊")
    text, page = read(course(first, last, treatments=(Treatment("Cream", date(2026, 1, 6)),)), crop, AWKWARD)
    for expected in (
        f"report: {AWKWARD}",
        "NAPSI 5/40, 5 of 10 nails",
        "30 → 5, better by 83% (NAPSI-75)",
        "Same 5 nails, reviewed scores",
        f"reviewed by Dr {AWKWARD} on 5 Jan 2026. Note: See {AWKWARD} [pill]",
        "model: 4",
        "Cream started 6 Jan 2026",
        wording.CAVEAT,
    ):
        assert expected in text
    assert len(page.images) == 2


def test_a_dark_band_stays_on_the_report_after_a_visit_without_it(crop):
    text, _ = read(course(visit(0, [nail(LEFT[3], pigment=True)]), visit(30, [nail(LEFT[0])])), crop)
    assert f"{wording.DARK_BAND} Seen on: left ring (5 Jan 2026)" in text


def test_with_no_score_there_is_still_the_warning(crop):
    text, _ = read(course(visit(0, [nail(refused=NailState.TOENAIL, pigment=True)])), crop)
    assert "No scored visit yet" in text
    assert wording.DARK_BAND in text


def test_the_fullest_report_stays_clear_of_its_footer(crop, monkeypatch):
    rows, write = [], Sheet.text
    monkeypatch.setattr(Sheet, "text", lambda sheet, x, y, *a, **k: (rows.append(y), write(sheet, x, y, *a, **k)))
    long = "Wide words " * 400
    members = [*nails(ALL_NAMES, 2, 2, pigment=True, review=review(1, 1, by=long)), *nails([None] * 6, pigment=True)]
    visits = [visit(7 * week, members[week % 2 :], long) for week in range(200)]
    treatments = tuple(Treatment(f"{day} {long}", date(2026, 2, day)) for day in range(1, 20))
    read(
        course(visit(-7, nails(LEFT, model="0")), *visits, visit(1400, members, long), treatments=treatments),
        crop,
        long,
    )
    *body, footer, _ = rows
    assert max(body) + 7.5 < footer
