from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from napsi_core.clinical.score import NailScore
from napsi_core.vision.scorer import Votes


def votes(*members):
    return Votes(np.array(members, np.float32).reshape(-1, 2, 4), np.zeros((1, 6)), np.zeros((2, 1, 1)))


def test_the_marks_go_where_the_members_agree():
    together = votes([0, 0, 0, 1, 1, 0.9, 0.4, 0], [0, 0, 0, 0.8, 1, 0.9, 0, 0])
    assert together.score() == NailScore.of(matrix=[4], bed=[1, 2])


def test_doubt_widens_the_interval():
    assert votes([1, 1, 1, 1, 0, 0, 0, 0]).interval(1.5) == (4, 4)
    assert votes([0.5] * 8).interval(1.5) == (2, 6)


@settings(derandomize=True)
@given(st.lists(st.floats(0, 1, allow_subnormal=False), min_size=8, max_size=8), st.floats(0, 4, allow_subnormal=False))
def test_the_interval_holds_the_score(chances, spread):
    low, high = votes(chances).interval(spread)
    assert 0 <= low <= votes(chances).score().napsi <= high <= 8


def test_boldness_moves_a_score_away_from_the_middle():
    faint, severe = votes([0.1] * 8), votes([0.8] * 8)
    assert [each.score().napsi for each in (faint, severe)] == [1, 6]
    assert [replace(each, boldness=1.5).score().napsi for each in (faint, severe)] == [0, 7]
