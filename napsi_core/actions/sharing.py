"""A grant's life: a link, a request, the owner's yes, and its end."""

import secrets
from datetime import timedelta
from enum import Enum, auto

from sqlalchemy import delete

from napsi_core.actions import events
from napsi_core.actions.access import Actor, Right, UnavailableError, authorise
from napsi_core.records import grants, people
from napsi_core.records.tables import Account, Grant, GrantState, Reply, Subject, Visit

LINK_LASTS = timedelta(days=7)
ASK_PHOTOS_EVERY = timedelta(days=1)


class Opening(Enum):
    """What came of opening a link. It shows nothing, and at most puts a question to the record's owner."""

    ASKED = auto()
    DEAD = auto()
    OWN = auto()
    SHARED_ALREADY = auto()


def create_link(actor: Actor, subject: Subject, visit: Visit | None = None) -> Grant:
    authorise(actor, Right.MANAGE, visit or subject)
    grant = Grant(subject=subject, visit=visit, state=GrantState.LINK, token=_token())
    grant.expires_at = actor.now + LINK_LASTS
    actor.session.add(grant)
    return grant


def invite(actor: Actor, *, anew: bool = False) -> str:
    """The token of the actor's own link for patients."""
    if anew or actor.account.invite is None:
        actor.account.invite = _token()
    return actor.account.invite


def open_link(actor: Actor, token: str) -> Opening:
    grant = grants.find_link(actor.session, token)
    if grant is None:
        return Opening.DEAD
    return Opening.OWN if actor.owns(grant.subject) else _ask(actor, grant, actor.account)


def open_invite(actor: Actor, token: str) -> Opening:
    session, inviter = actor.session, people.find_inviter(actor.session, token)
    if inviter is None:
        return Opening.DEAD
    if inviter is actor.account:
        return Opening.OWN
    subject = people.own_subject(session, actor.account)
    whole = next((it for it in grants.grants_between(session, subject, inviter.id) if not it.visit), None)
    if whole and whole.state is GrantState.ALLOWED:
        return Opening.SHARED_ALREADY
    grant = whole or create_link(actor, subject)
    grant.invited = True
    return _ask(actor, grant, inviter)


def answer_request(actor: Actor, grant: Grant, *, allowed: bool) -> bool:
    """False if the request is no longer open."""
    authorise(actor, Right.MANAGE, grant)
    if not (grant.state is GrantState.ASKED and grant.expires_at and grant.expires_at > actor.now):
        return False
    if allowed:
        for earlier in grants.grants_between(actor.session, grant.subject, grant.viewer_id):
            if earlier.visit_id == grant.visit_id and earlier is not grant:
                earlier.state, grant.awaits_photos = GrantState.ENDED, earlier.awaits_photos
        grant.state, grant.expires_at, grant.allowed_at = GrantState.ALLOWED, None, actor.now
    else:
        grant.state = GrantState.ENDED
    events.record(actor.session, grant.subject, (events.AccessAllowed if allowed else events.AccessRefused)(grant.id))
    return True


def revoke(actor: Actor, grant: Grant) -> None:
    authorise(actor, Right.MANAGE, grant)
    _end(actor, grant)


def leave(actor: Actor, subject: Subject) -> None:
    _end(actor, grant := own_grant(actor, subject))
    events.record(actor.session, subject, events.FollowerLeft(grant.id))


def ask_for_photos(actor: Actor, subject: Subject) -> bool:
    """False if they were asked too lately."""
    grant = own_grant(actor, subject)
    if grant.photos_asked_at and actor.now - grant.photos_asked_at < ASK_PHOTOS_EVERY:
        return False
    grant.photos_asked_at, grant.awaits_photos = actor.now, True
    events.record(actor.session, subject, events.PhotosAsked(grant.id))
    return True


def own_grant(actor: Actor, subject: Subject) -> Grant:
    """The one by which the actor follows this whole history."""
    for grant in grants.grants_between(actor.session, subject, actor.account.id):
        if grant.state is GrantState.ALLOWED and grant.visit_id is None:
            return grant
    raise UnavailableError


def _ask(actor: Actor, grant: Grant, viewer: Account) -> Opening:
    """Spend the link: from now on it is this viewer's request, which the owner must answer."""
    grant.viewer, grant.state, grant.token, grant.expires_at = viewer, GrantState.ASKED, None, actor.now + LINK_LASTS
    actor.session.flush()
    events.record(actor.session, grant.subject, events.AccessAsked(grant.id))
    return Opening.ASKED


def _end(actor: Actor, grant: Grant) -> None:
    """Withdraw a link, or end all of its viewer's access to the subject and stop the messages not yet sent."""
    if grant.viewer_id:
        for held in grants.grants_between(actor.session, grant.subject, grant.viewer_id):
            held.state = GrantState.ENDED
        actor.session.execute(delete(Reply).filter_by(account_id=grant.viewer_id, subject_id=grant.subject_id))
    grant.state, grant.token = GrantState.ENDED, None


def _token() -> str:
    return secrets.token_urlsafe(24)
