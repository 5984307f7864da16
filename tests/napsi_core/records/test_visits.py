from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from napsi_core.clinical.course import ALL_NAMES
from napsi_core.clinical.score import NailScore, NailState
from napsi_core.records import people, photos, reviews, visits
from napsi_core.records.courses import load_course, load_visit
from tests.napsi_core.records import factories
from tests.napsi_core.records.factories import LEFT, RIGHT, filed_photo

NOON = datetime(2026, 6, 10, 12, tzinfo=UTC)


def scores(session, visit):
    return {nail.name: nail.score and nail.score.napsi for nail in load_visit(session, visit).nails}


def test_photos_within_hours_make_one_visit(session, subject):
    first = filed_photo(session, subject, [1] * 5, LEFT, sent_at=NOON)
    second = filed_photo(session, subject, [2] * 5, RIGHT, sent_at=NOON + timedelta(hours=3))
    later = filed_photo(session, subject, [3] * 5, RIGHT, sent_at=NOON + timedelta(hours=6))
    assert first.visit is second.visit is not later.visit
    assert str(load_visit(session, first.visit).total) == "15/80, 10 of 10 nails"


def test_a_photo_still_queued_at_a_new_visit_stays_in_the_old_one(session, subject):
    first = filed_photo(session, subject, [1])
    queued = factories.new_photo(session, subject)
    visits.new_visit(subject)
    after = filed_photo(session, subject, [1])
    factories.store(session, queued, factories.assessment([1]))
    visits.file_photo(session, queued, UTC)
    assert first.visit is queued.visit is not after.visit


@pytest.mark.parametrize(
    ("days", "hold", "filed"),
    [
        ([date(2026, 3, 4)], None, date(2026, 3, 4)),
        ([date(2026, 6, 12)], None, date(2026, 6, 11)),
        ([date(2026, 6, 13)], visits.Hold.FUTURE_DATE, None),
        ([date(2026, 3, 4), date(2026, 4, 3)], visits.Hold.AMBIGUOUS_DATE, None),
        ([date(2026, 3, 9), date(2026, 9, 3)], None, date(2026, 3, 9)),
        ([], visits.Hold.IMPOSSIBLE_DATE, None),
    ],
)
def test_dates_are_in_the_operators_zone_with_a_day_of_slack(session, subject, days, hold, filed):
    zone = ZoneInfo("Pacific/Kiritimati")  # Already 11 June.
    photo = filed_photo(session, subject, [1], sent_at=NOON)
    photo.days = [day.toordinal() for day in days]
    visits.file_photo(session, photo, zone)
    assert visits.hold(photo, zone) is hold
    assert [visit.at.date() for visit in load_course(session, subject.id, zone).visits] == [filed] * bool(filed)


def test_a_blurred_retake_keeps_the_score_and_any_retake_keeps_the_warning(session, subject):
    visit = filed_photo(session, subject, [4, 4], LEFT[:2], pigment=True).visit
    filed_photo(session, subject, [NailState.BLURRED, 1], LEFT[:2])
    assert scores(session, visit) == {LEFT[0]: 4, LEFT[1]: 1}
    assert all(nail.reading.pigment for nail in load_visit(session, visit).nails)


def test_deleting_the_retake_brings_back_the_first_and_deleting_that_the_visit(session, subject):
    first, retake = (filed_photo(session, subject, [napsi], LEFT[:1]) for napsi in (4, 1))
    visits.delete_photo(session, retake)
    assert scores(session, first.visit) == {LEFT[0]: 4}
    visits.delete_photo(session, first)
    assert load_course(session, subject.id).visits == ()
    assert subject.last_visit_at is None


def test_the_latest_review_counts_beside_the_models_score_until_a_retake(session, subject):
    photo = filed_photo(session, subject, [2, 2, NailState.POLISH], LEFT[:3])
    for name, napsi in (("Dr A", 8), ("Dr B", 5)):
        doctor = factories.account(session, name)
        draft = reviews.draft(session, photo.visit, doctor)
        reviews.correct(session, draft, photo.nails[0].id, factories.reading(napsi).score)
        assert scores(session, photo.visit)[LEFT[0]] != napsi  # A draft counts for nothing.
        reviews.sign(session, photo.visit, doctor)
    first, _, polished = load_visit(session, photo.visit).nails
    assert (first.score.napsi, first.reading.score.napsi, first.review.reviewer) == (5, 2, "Dr B")
    assert polished.review is None
    assert photo.visit.reviewed

    filed_photo(session, subject, [1], LEFT[:1])
    assert {nail.name: bool(nail.review) for nail in load_visit(session, photo.visit).nails if nail.score} == {
        LEFT[0]: False,
        LEFT[1]: True,
    }
    assert subject.unreviewed


def test_a_new_model_scores_again_and_the_first_score_is_kept(session, subject):
    photo = filed_photo(session, subject, [2, NailState.BLURRED], LEFT[:2])
    (nail_id,) = photos.unscored_by(session, photo, "2")
    photos.store_rescoring(session, photo, "2", {nail_id: factories.reading(4)})
    nail = load_visit(session, photo.visit).nails[0]
    assert (nail.model, nail.score.napsi, nail.first_given) == ("2", 4, ("1", NailScore.of([1], [1])))
    assert photos.unscored_by(session, photo, "2") == []


_photo = st.dictionaries(st.sampled_from(ALL_NAMES), st.integers(0, 8), min_size=1, max_size=5)


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(sent=st.lists(_photo, min_size=1, max_size=5), data=st.data())
def test_each_finger_counts_once_by_its_latest_photo(session, sent, data):
    subject = people.own_subject(session, factories.account(session))

    def latest_of(some):
        return {name: napsi for nails in some for name, napsi in nails.items()}

    filed = [filed_photo(session, subject, list(nails.values()), list(nails)) for nails in sent]
    visit = filed[0].visit
    assert scores(session, visit) == latest_of(sent)
    assert len(load_visit(session, visit).nails) == len(latest_of(sent))

    if len(sent) > 1:
        gone = data.draw(st.integers(0, len(sent) - 2))
        visits.delete_photo(session, filed[gone])
        sent = sent[:gone] + sent[gone + 1 :]
        assert scores(session, visit) == latest_of(sent)

    visits.undo_retake(session, filed[-1])
    visits.settle(session, visit)
    assert scores(session, visit) == sent[-1] | latest_of(sent[:-1])
