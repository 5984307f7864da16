import csv
from dataclasses import replace
from datetime import date
from io import StringIO

import pytest

from napsi_core.clinical.course import Treatment
from napsi_core.clinical.score import NailState
from napsi_core.report.spreadsheet import nails_csv, to_csv, treatments_csv
from tests.napsi_core.courses import LEFT, course, nail, review, score, visit


def read(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r\n=1", " =1", "＝1"])
def test_a_formula_is_kept_as_text(text):
    assert read(to_csv(["note"], [[text]])) == [{"note": f"'{text}"}]


def test_other_text_and_numbers_are_unchanged():
    text = 'Мазь 💊, "twice"\na day; <b>'
    assert read(to_csv(["a", "b", "c"], [[text, -3, None]])) == [{"a": text, "b": "-3", "c": ""}]


def test_a_nail_keeps_the_review_the_models_score_and_the_one_first_given():
    one = replace(nail(LEFT[3], 2, 1, model="2", review=review(0, 2, by="=me")), first_given=("1", score(4, 4)))
    (row,) = read(nails_csv([("+code", course(visit(0, [one], note="@note")))]))
    assert None not in row
    expected = {
        **{"subject": "'+code", "date": "2026-01-05", "baseline": "yes", "hand": "left", "finger": "ring"},
        **{"napsi": "2", "bed_quadrants": "Q1 Q2", "scored_by": "reviewer", "in_total": "yes"},
        **{"model": "2", "model_napsi": "3", "likely_to": "4", "first_model": "1", "first_napsi": "8"},
        **{"reviewer": "'=me", "reviewed_at": "2026-01-05T10:00:00+00:00", "review_note": "'@note"},
    }
    assert {column: row[column] for column in expected} == expected


def test_a_missing_score_is_empty_and_has_a_reason():
    members = [nail(LEFT[0], refused=NailState.POLISH, pigment=True), nail(LEFT[1], 1, 1, review=review())]
    rows = read(nails_csv([("", course(visit(0, members)))]))
    assert [(row["state"], row["napsi"], row["in_total"], row["dark_band"]) for row in rows] == [
        ("polish", "", "no", "yes"),
        ("struck_out", "", "no", "no"),
    ]


def test_treatments():
    rows = read(treatments_csv([("A", course(treatments=(Treatment("=x", date(2026, 2, 1), stopped=True),)))]))
    assert rows == [{"subject": "A", "date": "2026-02-01", "event": "stopped", "treatment": "'=x"}]
