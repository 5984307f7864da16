from napsi_core.clinical.score import Sign
from napsi_core.vision.scorer import BED, MATRIX, Flag
from napsi_train.labelled import Marks, NailLabel
from napsi_train.scorer_targets import UNKNOWN, Targets


def targets(*readings, **label):
    return Targets.of(NailLabel(readings=tuple(map(Marks.of_signs, readings)), **label), inspected=True)


def test_where_two_readings_differ_the_target_lies_between_them():
    both = targets({Sign.PITTING: [1, 2]}, {Sign.CRUMBLING: [1]}, disputed=frozenset({"pigment"}))
    assert both.quadrants[MATRIX].tolist() == [1, 0.5, 0, 0]
    assert (both.counts.tolist(), both.flags[Flag.PIGMENT]) == ([1.5, 0], 0.5)


def test_a_flag_that_nobody_judged_is_not_taught_as_absent():
    flags = targets({}, unknown=frozenset({"pigment"})).flags
    assert (flags[Flag.PIGMENT], flags[Flag.POLISH]) == (UNKNOWN, 0)


def test_a_blurred_nail_is_still_asked_for_all_but_its_pits():
    blurred = targets({Sign.PITTING: [1, 2], Sign.CRUMBLING: [2], Sign.OIL_DROP: [3]})
    blurred.forget_pits()
    assert blurred.quadrants[[MATRIX, BED]].tolist() == [[UNKNOWN, 1, 0, 0], [0, 0, 1, 0]]
