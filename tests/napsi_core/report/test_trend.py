from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from napsi_core.clinical.course import ALL_NAMES, Treatment
from napsi_core.clinical.score import NailState
from napsi_core.report.trend import Therapy, Trend, therapies, unnamed_mean
from tests.napsi_core.courses import LEFT, RIGHT, course, nail, nails, review, seeded, visit, visits


def values(points):
    return [(point.napsi, point.whole) for point in points]


@seeded
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=10, max_size=10),
    st.lists(st.dictionaries(st.integers(0, 9), st.booleans(), min_size=1), min_size=2, max_size=6),
)
def test_unchanged_nails_give_a_flat_line_whichever_are_photographed_and_from_how_far(truth, photos):
    def seen(index, near):
        matrix, bed = truth[index]
        return nail(ALL_NAMES[index], matrix if near else 0, bed, pits=near)

    trend = Trend.of(course(*(visit(day, [seen(*one) for one in photo.items()]) for day, photo in enumerate(photos))))
    assert len(trend.main) == len(photos)
    assert len({(point.matrix, point.bed) for point in trend.main}) == 1


@seeded
@given(st.lists(visits, min_size=1, max_size=5))
def test_a_solid_point_is_the_measured_total(some):
    trend = Trend.of(course(*some))
    for points, kind in ((trend.model, "model_score"), (trend.reviewed, "reviewed_score")):
        for point in points:
            assert 0 <= point.napsi <= 8 * len(trend.names)
            if point.whole:
                assert point.napsi == sum(getattr(point.visit.named[name], kind).napsi for name in trend.names)


def test_a_partial_visit_moves_the_line_by_its_own_nails_only():
    trend = Trend.of(course(visit(0, nails(ALL_NAMES, 2, 2)), visit(30, nails(LEFT, 1, 1)), visit(60, nails(RIGHT))))
    assert values(trend.main) == [(40, True), (30, False), (10, False)]


def test_an_older_models_scores_make_no_step():
    trend = Trend.of(course(visit(0, nails(LEFT, 4, 4)), visit(30, nails(LEFT, 1, 1, model="2"))))
    assert (values(trend.main), trend.outdated) == ([(10, True)], 1)


def test_reviews_have_their_own_line_and_lead_once_every_visit_has_one():
    first, second = (visit(day, nails(LEFT, 1, 1, review=review(3, 3))) for day in (0, 30))
    partly = Trend.of(course(first, second, visit(60, nails(LEFT, 1, 1))))
    assert (values(partly.main), values(partly.reviewed)) == ([(10, True)] * 3, [(30, True)] * 2)
    assert values(Trend.of(course(first, second)).main) == [(30, True)] * 2


def test_the_unnamed_mean_leaves_out_nails_with_no_score():
    assert unnamed_mean(visit(0, [nail(None, 1, 1), nail(None, 2, 1), nail(refused=NailState.POLISH)])) == 2.5
    assert unnamed_mean(visit(0, nails(LEFT))) is None


def test_starts_are_paired_with_stops():
    days = [date(2026, month, 1) for month in range(1, 6)]
    events = zip(("Cream", "Pills", "cream", "Cream", "Cream"), days, (False, True, True, False, False), strict=True)
    assert therapies([Treatment(*event) for event in events]) == [
        Therapy("Cream", ((days[0], days[2]), (days[3], None))),
        Therapy("Pills", ((None, days[1]),)),
    ]


def test_a_shorter_name_stops_the_one_treatment_that_it_fits():
    start, stop = date(2026, 1, 1), date(2026, 3, 1)
    started = [Treatment(name, start) for name in ("MTX 15 mg", "steroid cream", "vitamin D cream")]
    found = therapies([*started, Treatment("mtx", stop, stopped=True), Treatment("cream", stop, stopped=True)])
    assert [therapy.periods for therapy in found] == [
        ((start, stop),),
        ((start, None),),
        ((start, None),),
        ((None, stop),),
    ]
