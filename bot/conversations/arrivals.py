"""A photo comes in: limits, consent, and what its caption says."""

from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bot.captions import read_caption
from bot.chat import Chat
from bot.conversations import welcome
from bot.incoming import Incoming
from bot.texts import general
from bot.texts import results as texts
from napsi_core.records import people, photos, visits
from napsi_core.records.columns import utc_now
from napsi_core.records.tables import Account, Photo, PhotoState, Problem

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_UNFINISHED = 40
MAX_PER_HOUR = 200
LONG_QUEUE = 60
_FLOOD_NOTICE_EVERY = timedelta(seconds=10)
_LONG_WAIT = timedelta(seconds=45)


def receive(chat: Chat, incoming: Incoming) -> None:
    session, account = chat.session, chat.account
    unfinished = photos.count_unfinished(session, account.id)
    last_hour = photos.count_since(session, account.id, chat.now - timedelta(hours=1))
    if unfinished >= MAX_UNFINISHED or last_hour >= MAX_PER_HOUR:
        _refuse_flood(chat, incoming)
        return
    ahead = photos.count_unfinished(session)
    photo = _record(chat, incoming)
    album = photos.album_of(session, photo)
    if album[0] is photo:
        visits.assign(photo, people.destination(session, account, photo.sent_at))
        photo.score_only = people.is_score_only(account, photo.sent_at)
    else:
        photo.subject, photo.round, photo.score_only = album[0].subject, album[0].round, album[0].score_only

    if incoming.file_size > MAX_FILE_BYTES:
        photos.store_problem(session, photo, Problem.TOO_BIG)
    elif photo.state is PhotoState.WAITING:
        if not any(other.state is PhotoState.WAITING for other in album if other is not photo):
            welcome.ask_consent(chat, general.PHOTO_KEPT)
    elif ahead >= LONG_QUEUE and not unfinished:
        photo.delay_told = True
        chat.say(texts.busy(ahead))


def _record(chat: Chat, incoming: Incoming) -> Photo:
    """The caption itself is not kept, only what it says of date and fingers."""
    caption = read_caption(incoming.text, chat.sent_at.astimezone(chat.zone).date())
    photo = Photo(
        account=chat.account,
        state=PhotoState.DOWNLOADING if welcome.has_agreed(chat.account) else PhotoState.WAITING,
        message_id=incoming.message_id,
        album=incoming.album,
        file_id=incoming.file_id,
        sent_at=chat.sent_at,
        days=None if caption.days is None else [day.toordinal() for day in caption.days],
        caption_hand=caption.hand,
        caption_fingers=sorted(caption.fingers),
    )
    chat.session.add(photo)
    chat.session.flush()
    return photo


def _refuse_flood(chat: Chat, incoming: Incoming) -> None:
    told_at = chat.account.flood_told_at
    if told_at is None or chat.now - told_at > _FLOOD_NOTICE_EVERY:
        chat.account.flood_told_at = chat.now
        chat.say(texts.FLOOD, reply_to=incoming.message_id)


def kept_waiting(session: Session) -> list[Account]:
    """Those whose photos have waited long, and who have not been told."""
    in_hand = select(Photo.account_id).where(Photo.state.in_(photos.IN_HAND))
    slow, told = in_hand.where(Photo.received_at < utc_now() - _LONG_WAIT), in_hand.where(Photo.delay_told)
    return list(session.scalars(select(Account).where(Account.id.in_(slow), Account.id.not_in(told))))


def explain_delay(chat: Chat) -> None:
    theirs = update(Photo).where(Photo.account_id == chat.account.id, Photo.state.in_(photos.IN_HAND))
    chat.session.execute(theirs.values(delay_told=True))
    chat.say(texts.DELAYED)
