from datetime import date

from sqlalchemy import delete, select

from napsi_core.actions import events, naming, rescoring, reviewing
from napsi_core.actions.reviewing import Signing
from napsi_core.clinical.changes import Verdict
from napsi_core.clinical.score import NailScore, NailState
from napsi_core.clinical.sites import Limb
from napsi_core.records.courses import current_model, load_course, load_visit
from napsi_core.records.tables import Job, JobKind
from tests.napsi_core.records.factories import LEFT, LEFT_FOOT, clinician, filed_photo, reading, rescore, scores


def queued(session):
    rescoring.queue(session)
    return session.scalars(select(Job.photo_id).where(Job.kind == JobKind.RESCORE)).all()


def test_a_new_model_reads_every_nail_again_but_names_none_and_the_first_score_is_kept(session, subject):
    photo = filed_photo(session, subject, [2, NailState.BLURRED, 3, NailState.PENDING], (*LEFT[:3], LEFT_FOOT[0]))
    assert rescoring.unread_by(photo, "1") == photo.nails[3:]
    assert rescoring.unread_by(photo, "2") == photo.nails
    rescore(session, photo, [4, 1, NailState.TOO_DARK, 6])
    assert scores(session, photo.visit) == {LEFT[0]: 4, LEFT[1]: 1, LEFT[2]: None, LEFT_FOOT[0]: 6}
    nail = load_visit(session, photo.visit).nails[0]
    assert (nail.model, nail.first_given) == ("2", ("1", NailScore.of([1], [1])))
    assert rescoring.unread_by(photo, "2") == []


def test_only_another_models_photos_are_queued_and_only_once(session, subject):
    old, _ = (filed_photo(session, subject, [1], model=model) for model in "12")
    for model in "12":
        rescoring.register_model(session, model, 0.7)
    assert queued(session) == queued(session) == [old.id]


def test_a_photo_that_one_model_gave_up_waits_for_the_next(session, subject):
    photo = filed_photo(session, subject, [1])
    for model in "12":
        rescoring.register_model(session, model, 0.7)
    rescoring.give_up(photo)
    rescoring.register_model(session, "2", 0.7)
    assert queued(session) == []
    rescoring.register_model(session, "3", 0.7)
    assert queued(session) == [photo.id]


def test_the_newer_of_two_running_models_stays_current_however_their_workers_restart(session, subject):
    for model in "121":
        rescoring.register_model(session, model, 0.7)
    rescoring.follow_workers(session, {"1", "2"})
    photo = filed_photo(session, subject, [1], model="2")
    rescoring.store(session, photo, "1", {photo.nails[0].id: reading(8)})
    assert (current_model(session).version, photo.model, queued(session)) == ("2", "2", [])

    rescoring.follow_workers(session, set())
    assert current_model(session).version == "2"
    rescoring.follow_workers(session, {"1"})  # The operator has gone back.
    assert queued(session) == [photo.id]


def test_no_change_is_claimed_midway_nor_afterwards_when_a_model_scores_lower(session, subject):
    photos = [filed_photo(session, subject, [6] * 5, LEFT, day=date(2020, month, 1)) for month in (1, 2)]
    rescore(session, photos[1], [2] * 5)
    assert load_course(session, subject.id).since_last(Limb.HAND) is None
    rescore(session, photos[0], [2] * 5)
    assert load_course(session, subject.id).since_last(Limb.HAND).verdict is Verdict.NO_CLEAR_CHANGE


def test_an_open_review_signs_the_scores_that_the_clinician_saw(session, subject):
    photo = filed_photo(session, subject, [2, 2, NailState.PENDING], (*LEFT[:2], LEFT_FOOT[0]))
    doctor, opened = clinician(session, subject), photo.visit.revision
    reviewing.correct(doctor, photo.nails[0], reading(8).score)
    rescore(session, photo, [5, 5, 5])
    assert reviewing.sign(doctor, photo.visit, opened) is Signing.SIGNED
    assert reviewing.sign(doctor, photo.visit, opened) is Signing.SIGNED_ALREADY
    shown = [(nail.score.napsi, bool(nail.review)) for nail in load_visit(session, photo.visit).nails]
    assert shown == [(8, True), (2, True), (5, False)]
    assert not photo.visit.reviewed  # Nobody has seen the toenail's score.

    assert reviewing.sign(doctor, photo.visit, photo.visit.revision) is Signing.SIGNED
    assert photo.visit.reviewed


def test_a_band_is_news_once_and_no_later_model_takes_it_back(session, subject):
    photo = filed_photo(session, subject, [1, NailState.POLISH], LEFT[:2])
    events.take(session, subject.id)
    rescore(session, photo, [1, NailState.POLISH], "2", pigment=True)
    rescore(session, photo, [1, NailState.POLISH], "3", pigment=True)
    rescore(session, photo, [NailState.POLISH] * 2, "4")
    assert events.take(session, subject.id) == [events.DarkBandFound(photo.nails[0].id, [], by_rescoring=True)]
    assert [band.nail.site for band in load_course(session, subject.id).warnings] == [LEFT[0]]


def test_a_dropped_nail_is_read_once_it_is_restored(session, subject, owner):
    photo = filed_photo(session, subject, [1, 1], LEFT[:2])
    naming.drop_nail(owner, photo.nails[0])
    rescore(session, photo, [4, 4], pigment=True)
    assert [band.nail.site for band in load_course(session, subject.id).warnings] == [LEFT[1]]
    session.execute(delete(Job))
    naming.restore_nail(owner, photo.nails[0])
    assert (queued(session), rescoring.unread_by(photo, "2")) == ([photo.id], photo.nails[:1])
