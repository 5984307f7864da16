"""Noting what was started or stopped."""

from datetime import date

from napsi_core.actions.access import Actor, Right, UnavailableError, authorise
from napsi_core.records.tables import Subject, Treatment

MAX_NAME_LENGTH = 60


def note(actor: Actor, subject: Subject, name: str, day: date | None, *, stopped: bool) -> Treatment:
    """With no day it counts for nothing until `set_day`."""
    authorise(actor, Right.MANAGE, subject)
    actor.session.add(treatment := Treatment(subject=subject, name=name, day=day, stopped=stopped))
    actor.session.flush()
    return treatment


def set_day(actor: Actor, treatment: Treatment, day: date) -> None:
    authorise(actor, Right.MANAGE, treatment)
    if day > actor.today:
        raise UnavailableError
    treatment.day = day


def remove(actor: Actor, treatment: Treatment) -> None:
    authorise(actor, Right.MANAGE, treatment)
    actor.session.delete(treatment)
