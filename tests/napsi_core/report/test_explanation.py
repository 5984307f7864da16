import numpy as np

from napsi_core.clinical.findings import Explanation
from napsi_core.clinical.score import Sign
from napsi_core.report import style
from napsi_core.report.explanation import explanation_picture
from tests.napsi_core.courses import (
    LEFT,
    nail,
    nails,
    review,
)
from tests.napsi_core.report.pictures import sendable, where

COLD = np.zeros((12, 12), np.float32)


def hot(row, column):
    heat = COLD.copy()
    heat[row : row + 2, column : column + 2] = 1
    return heat


def test_the_ring_follows_the_map(crop):
    def centre(heat):
        picture = sendable(explanation_picture([(nail(None, 0, 1), crop, Explanation(COLD, heat, frozenset()))]))
        return np.mean(np.nonzero(where(picture, style.BED, tolerance=30)), axis=1)

    assert (centre(hot(7, 7)) - centre(hot(3, 3)) > 150).all()


def test_a_sign_is_named_only_for_a_part_that_scored(written, crop):
    explanation = Explanation(COLD, hot(3, 5), frozenset({Sign.ONYCHOLYSIS, Sign.PITTING}))
    explanation_picture([(nail(LEFT[0], 0, 2, review=review(4, 4)), crop, explanation)])
    assert "Left thumb: 2/8 by the model" in written()
    assert "onycholysis" in written()
    assert "pitting" not in written()


def test_nails_that_scored_zero_are_listed(written, crop):
    sendable(explanation_picture([(nail(LEFT[1]), crop, Explanation(COLD, COLD, frozenset()))]))
    assert "Scored 0, so nothing is marked: left index." in written()


def test_very_many_nails_still_fit(written, crop):
    explanation = Explanation(hot(5, 5), hot(3, 5), frozenset(Sign))
    sendable(explanation_picture([(one, crop, explanation) for one in nails([None] * 40, 1, 1)]))
    assert "And 28 more nails" in written()
