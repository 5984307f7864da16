"""The workers have finished a photo or an album: file it, reply, and tell those who follow the patient."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.buttons import Action, button
from bot.chat import Chat, Context
from bot.conversations import history, reminders, results
from bot.texts import clinic, labels
from bot.texts import results as texts
from napsi_core.records import naming, photos, sharing, visits
from napsi_core.records.columns import utc_now
from napsi_core.records.tables import Photo, PhotoState, Problem, Visit

ALBUM_WAIT = timedelta(seconds=1)  # An album has no end marker: it is whole once nothing more has come for so long.
SCORE_ONLY_KEPT = timedelta(minutes=55)


def finished_batches(session: Session) -> tuple[list[list[int]], bool]:
    """The ids of each finished photo or whole album, and whether an album is finished but may still grow."""
    batches = defaultdict(list)
    finished = select(Photo.account_id).where(Photo.state == PhotoState.SCORED)
    unanswered = Photo.state.in_((*photos.UNFINISHED, PhotoState.SCORED)) & Photo.account_id.in_(finished)
    columns = select(Photo.id, Photo.account_id, Photo.album, Photo.state, Photo.received_at)
    for row in session.execute(columns.where(unanswered).order_by(Photo.id)):
        batches[row.account_id, row.album or row.id].append(row)
    whole = [rows for rows in batches.values() if all(row.state is PhotoState.SCORED for row in rows)]
    ready = [rows for rows in whole if not rows[-1].album or utc_now() - rows[-1].received_at >= ALBUM_WAIT]
    return [[row.id for row in rows] for rows in ready], len(ready) < len(whole)


def announce(context: Context, ids: Sequence[int], session: Session) -> None:
    batch = _unanswered(session, ids)
    if not batch:
        return
    chat = Chat(session, context, batch[0].account)
    for photo in batch:
        photo.state = PhotoState.FAILED if photo.problem else PhotoState.DONE
        _take_album_date(session, photo)
    twins = {photo: twin for photo in batch if not photo.problem and (twin := place(chat, photo))}
    shown_again = [copy for copy in twins if len(batch) == 1 or _has_caption(copy)]
    if len(shown_again) < len(batch):
        results.send_first(chat, batch)
    for copy in shown_again:
        _answer_copy(chat, copy, twins[copy])
    if subject := next((photo.subject for photo in (*batch, *twins.values()) if photo.visit), None):
        history.follow_with_trend(chat, subject)


def _answer_copy(chat: Chat, copy: Photo, twin: Photo) -> None:
    results.send(chat, twin, texts.DUPLICATE)
    if copy.subject is twin.subject and is_dated_by_hand(copy) and visits.hold(copy, chat.zone):
        days = results.day_buttons(twin, visits.possible_days(copy, chat.zone))
        chat.say(texts.DATE_UNCHANGED, [days, [button(labels.CHANGE_DATE, Action.ASK_DATE, twin.id)]])
        chat.listen(Action.TYPED_DATE, twin.id)


def apologise(context: Context, ids: Sequence[int], session: Session) -> None:
    for photo in _unanswered(session, ids):
        photos.discard(session, photo, Problem.CRASHED)
        Chat(session, context, photo.account).say(texts.problem(photo), reply_to=photo.message_id)


def place(chat: Chat, photo: Photo) -> Photo | None:
    """File a photo where its subject and date say. If it is a second copy, give the first instead."""
    photo.discard_at = chat.now + SCORE_ONLY_KEPT if photo.score_only else None
    if not photo.score_only and (twin := visits.twin_of(chat.session, photo)):
        _take_new_caption(chat, twin, photo)
        photos.discard(chat.session, photo, Problem.DUPLICATE)
        return twin
    _file(chat, photo)
    return None


def _file(chat: Chat, photo: Photo) -> None:
    visits.file_photo(chat.session, photo, chat.zone)
    if photo.visit and not photo.visit.announced:
        _announce_visit(chat, photo.visit)


def _unanswered(session: Session, ids: Sequence[int]) -> list[Photo]:
    owed = select(Photo).where(Photo.id.in_(ids), Photo.state == PhotoState.SCORED).order_by(Photo.id)
    return list(session.scalars(owed.with_for_update()))


def is_dated_by_hand(photo: Photo) -> bool:
    return photo.days is not None and not photo.camera_dated


def _has_caption(photo: Photo) -> bool:
    return bool(is_dated_by_hand(photo) or photo.caption_hand or photo.caption_fingers)


def _take_album_date(session: Session, photo: Photo) -> None:
    """Only one photo of an album carries its caption."""
    dated = next(filter(is_dated_by_hand, photos.album_of(session, photo)), None)
    if dated and not is_dated_by_hand(photo):
        photo.days, photo.camera_dated = dated.days, False


def _take_new_caption(chat: Chat, twin: Photo, copy: Photo) -> None:
    """People send a photo again to give it the caption that they forgot."""
    if copy.subject is not twin.subject:
        return
    is_redated = is_dated_by_hand(copy) and visits.hold(copy, chat.zone) is None
    if is_redated:
        twin.days, twin.camera_dated, twin.sent_at = copy.days, False, copy.sent_at
    if copy.caption_hand or copy.caption_fingers:
        twin.caption_hand, twin.caption_fingers = copy.caption_hand, copy.caption_fingers
        naming.name_from_caption(twin)
    if is_redated:
        _file(chat, twin)
    elif twin.visit and (copy.caption_hand or copy.caption_fingers):
        visits.settle(chat.session, twin.visit)


def _announce_visit(chat: Chat, visit: Visit) -> None:
    visit.announced = True
    if visit.subject.code is None and not visit.backdated:
        reminders.postpone(chat)
    text = clinic.new_visit(visit.at.astimezone(chat.zone), warning=visit.warning)
    for viewer in sharing.viewers(chat.session, visit):
        if chat.context.admits(viewer.telegram_id):
            chat.to(viewer, visit.subject).say(text, [[button(labels.REVIEW, Action.VISIT, visit.id, 0)]])
