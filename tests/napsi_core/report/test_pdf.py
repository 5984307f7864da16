from datetime import date
from io import BytesIO

import pytest
from pypdf import PdfReader

from napsi_core.clinical.score import NailState
from napsi_core.clinical.treatments import Treatment
from napsi_core.report import wording
from napsi_core.report.pdf import report_pdf
from tests.napsi_core.courses import (
    AWKWARD,
    FAR,
    FINGERS,
    LEFT,
    TOES,
    course,
    nail,
    nails,
    review,
    visit,
)

pytestmark = pytest.mark.filterwarnings("error")


def pages_of(shown, crop, subject="Subject"):
    return PdfReader(BytesIO(report_pdf(shown, subject, date(2027, 1, 2), lambda _: crop))).pages


def text_of(page):
    return " ".join(page.extract_text().split())


def test_one_page_holds_the_course_and_users_text_as_written(crop):
    first = visit(0, nails(LEFT, 4, 4, review=review(3, 3)))
    last = visit(90, nails(LEFT, 2, 2, review=review(1, 0, by=f"Dr {AWKWARD}")), note=f"See\n{AWKWARD} 💊")
    (page,) = pages_of(course(first, last, treatments=(Treatment("Cream", date(2026, 1, 6)),)), crop, AWKWARD)
    for expected in (
        f"report: {AWKWARD}",
        "NAPSI 5/40, 5 of 10 nails",
        "30 → 5, better by 83% (NAPSI-75)",
        "Same 5 nails, reviewed scores",
        "After 12 weeks of Cream, against 5 Jan 2026: 30 → 5",
        f"Reviewed by Dr {AWKWARD} on 5 Jan 2026, 10:00. Note: See {AWKWARD} [pill]",
        "model: 4",
        "Cream started 6 Jan 2026",
        str(wording.CAVEAT),
    ):
        assert expected in text_of(page)
    assert len(page.images) == 2


def test_toenails_have_a_page_of_their_own_with_every_warning(crop):
    first = visit(0, [*nails(LEFT, 2, 2, warned=True), *nails(TOES, 1, 1)])
    fingers, toes = map(text_of, pages_of(course(first, visit(90, nails(TOES, 2, 1))), crop))
    assert "5 Jan 2026: NAPSI 20/40, 5 of 10 nails" in fingers
    assert "→" not in fingers
    assert all(text in toes for text in ("NAPSI 30/80, 10 of 10 toenails", "20 → 30, worse", "Seen on: left thumb"))


def test_with_no_score_there_is_still_the_reason_and_the_warning(crop):
    (page,) = pages_of(course(visit(0, [nail(refused=NailState.PARTIAL, warned=True)])), crop)
    assert "has no score: partly hidden" in text_of(page)
    assert str(wording.DARK_BAND) in text_of(page)


def test_the_fullest_report_stays_clear_of_its_footer_on_every_page(crop):
    long = "Wide words " * 400
    reviews = [review(1, 1, by=f"{number} {long}") for number in range(10)]
    named = [nail(site, 2, 2, flaw=FAR, warned=True, review=one) for site, one in zip(FINGERS, reviews, strict=True)]
    members = [*named, *nails([None] * 6, warned=True)]
    visits = [visit(7 * week, members[week % 2 :], long) for week in range(201)]
    treatments = tuple(Treatment(f"{day} {long}", date(2026, 2, day)) for day in range(1, 20))
    pages = pages_of(course(visit(-7, nails(LEFT, model="0")), *visits, treatments=treatments), crop, long)
    assert "Each nail, visit by visit" in text_of(pages[-1])
    for page in pages:
        found = heights(page)
        footer = next(index for index, (text, _) in enumerate(found) if text.startswith("NAPSI (Rich"))
        assert min(height for _, height in found[:footer]) > found[footer][1] + 7.5


def heights(page):
    """Each piece of text with its height above the page's lower edge, in the order of writing."""
    found = []
    page.extract_text(visitor_text=lambda text, matrix, *_: found.append((text.strip(), matrix[5])))
    return [(text, height) for text, height in found if text]
