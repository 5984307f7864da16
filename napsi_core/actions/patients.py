"""Patients filed under a code, and whose record the next photo goes to."""

from datetime import datetime, timedelta

from sqlalchemy import select

from napsi_core.actions.access import Actor, Right, authorise
from napsi_core.records import people
from napsi_core.records.tables import Photo, Subject

MAX_CODE_LENGTH = 32
# Counted from the choice and not from the last photo, or in a busy clinic it would never lapse.
CHOICE_LASTS = timedelta(minutes=15)


def open_patient(actor: Actor, code: str) -> Subject:
    """The actor's patient with this code, made on first use. Letter case and spacing don't matter."""
    code = " ".join(code.upper().split())
    subject = actor.session.scalar(select(Subject).where(Subject.owner_id == actor.account.id, Subject.code == code))
    if subject is None:
        actor.session.add(subject := Subject(owner=actor.account, code=code))
        actor.session.flush()
    return subject


def choose(actor: Actor, subject: Subject | None, at: datetime) -> None:
    """Send the next photos to this subject, or nowhere. Only someone who files for others is asked again."""
    account = actor.account
    authorise(actor, Right.MANAGE, subject or account)
    if subject and not people.has_patients(actor.session, account):
        account.choice_id = account.choice_until = None
    else:
        account.choice_id, account.choice_until = subject.id if subject else None, at + CHOICE_LASTS


def choose_by_answer(actor: Actor, subject: Subject | None, photo: Photo) -> None:
    """Saying whose a photo is chooses that patient as of when it was sent, but never overrules a later choice."""
    if destination(actor, actor.now) is None and not is_score_only(actor, actor.now):
        choose(actor, subject, photo.sent_at)


def is_score_only(actor: Actor, at: datetime) -> bool:
    account = actor.account
    return account.choice_until is not None and at < account.choice_until and account.choice_id is None


def destination(actor: Actor, at: datetime) -> Subject | None:
    """Whose photos these are. None if they are to be filed nowhere, or if the choice has lapsed."""
    account = actor.account
    if account.choice_until is None:
        return people.own_subject(actor.session, account)
    return actor.session.get(Subject, account.choice_id) if account.choice_id and at < account.choice_until else None


def current_subject(actor: Actor) -> Subject:
    """The record that a command means: the chosen patient's, or else the person's own."""
    return destination(actor, actor.now) or people.own_subject(actor.session, actor.account)
