"""A grant's life: a link, a request, the owner's yes, and its end."""

import secrets
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from napsi_core.records.columns import utc_now
from napsi_core.records.tables import Account, Grant, GrantState, Look, Reply, Subject, Visit

LINK_LASTS = timedelta(days=7)


def _token() -> str:
    return secrets.token_urlsafe(24)


def create_link(session: Session, subject: Subject, visit: Visit | None) -> Grant:
    grant = Grant(subject=subject, visit=visit, state=GrantState.LINK, token=_token())
    grant.expires_at = utc_now() + LINK_LASTS
    session.add(grant)
    return grant


def find_link(session: Session, token: str) -> Grant | None:
    return session.scalar(select(Grant).where(Grant.token == token, Grant.expires_at > utc_now()))


def invite_of(account: Account) -> str:
    if account.invite is None:
        account.invite = _token()
    return account.invite


def find_inviter(session: Session, token: str) -> Account | None:
    return session.scalar(select(Account).where(Account.invite == token))


def ask(session: Session, grant: Grant, viewer: Account) -> None:
    """Spend the link: from now on it is this viewer's request, which the owner must answer."""
    grant.viewer, grant.state, grant.token, grant.expires_at = viewer, GrantState.ASKED, None, utc_now() + LINK_LASTS
    session.flush()


def is_open_request(grant: Grant) -> bool:
    return grant.state is GrantState.ASKED and grant.expires_at is not None and grant.expires_at > utc_now()


def allow(session: Session, grant: Grant) -> None:
    for earlier in grants_between(session, grant.subject, grant.viewer_id):
        if earlier.visit_id == grant.visit_id and earlier is not grant:
            earlier.state = GrantState.ENDED
    grant.state, grant.expires_at, grant.allowed_at = GrantState.ALLOWED, None, utc_now()


def refuse(grant: Grant) -> None:
    grant.state = GrantState.ENDED


def end(session: Session, grant: Grant) -> None:
    """Withdraw a link, or end all of its viewer's access to the subject and stop the messages not yet sent."""
    if grant.viewer_id:
        for held in grants_between(session, grant.subject, grant.viewer_id):
            held.state = GrantState.ENDED
        session.execute(delete(Reply).where(Reply.account_id == grant.viewer_id, Reply.subject_id == grant.subject_id))
    grant.state, grant.token = GrantState.ENDED, None


def grants_between(session: Session, subject: Subject, viewer_id: int | None) -> list[Grant]:
    theirs = select(Grant).where(Grant.subject_id == subject.id, Grant.viewer_id == viewer_id)
    return list(session.scalars(theirs.where(Grant.state.in_((GrantState.ASKED, GrantState.ALLOWED)))))


def viewers(session: Session, visit: Visit) -> list[Account]:
    covering = (Grant.subject_id == visit.subject_id) & (Grant.visit_id.is_(None) | (Grant.visit_id == visit.id))
    allowed = select(Grant.viewer_id).where(covering, Grant.state == GrantState.ALLOWED)
    return list(session.scalars(select(Account).where(Account.id.in_(allowed))))


def grants_by(session: Session, owner: Account) -> list[Grant]:
    """Live links and requests, access that holds, and access that was held once; the ended ones last."""
    is_live = (Grant.state != GrantState.ENDED) & (Grant.expires_at > utc_now())
    given = (
        select(Grant).join(Grant.subject).where(Subject.owner_id == owner.id, is_live | Grant.allowed_at.is_not(None))
    )
    return list(session.scalars(given.order_by(Grant.state == GrantState.ENDED, Grant.id.desc())))


def looks(session: Session, grant: Grant) -> list[datetime]:
    return list(session.scalars(select(Look.at).where(Look.grant_id == grant.id).order_by(Look.at.desc())))
