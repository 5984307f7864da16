"""Giving a photo another date or another patient, and deleting it."""

from collections.abc import Sequence
from datetime import date

from bot.buttons import Action, StaleButtonError, button
from bot.chat import Chat
from bot.conversations import clinic, filing, history, results
from bot.dates import EARLIEST_YEAR, find_date
from bot.routes import on_press
from bot.texts import clinic as clinic_texts
from bot.texts import labels
from bot.texts import results as texts
from napsi_core.records import people, photos, visits
from napsi_core.records.access import Right
from napsi_core.records.tables import Photo, PhotoState, Subject
from napsi_core.records.visits import Hold


@on_press(Action.ASK_DATE, Photo)
def ask_date(chat: Chat, photo: Photo) -> None:
    chat.ask(texts.WHICH_DAY, Action.TYPED_DATE, photo.id)


@on_press(Action.TYPED_DATE, Photo)
def typed_date(chat: Chat, photo: Photo) -> None:
    """The photo stays where it is until there is one day to move it to."""
    meant = find_date(chat.text, chat.today).days
    days = visits.not_future(meant or [], chat.today)
    if not days:
        chat.ask(texts.FUTURE_DATE if meant else texts.NO_DATE, Action.TYPED_DATE, photo.id)
    elif len(days) > 1:
        chat.say(texts.WHICH_OF_TWO_DAYS, [results.day_buttons(photo, days)])
    else:
        pick_date(chat, photo, days[0].toordinal())


@on_press(Action.PICK_DATE, Photo)
def pick_date(chat: Chat, photo: Photo, ordinal: int) -> None:
    """An album's first date holds for all its photos that are alike in date; a correction, for this photo alone."""
    if not date(EARLIEST_YEAR, 1, 1).toordinal() <= ordinal <= chat.today.toordinal():
        raise StaleButtonError
    day = min(ordinal, photo.sent_at.astimezone(chat.zone).toordinal())  # No photo is taken after it was sent.
    is_correction = photo.visit and filing.is_dated_by_hand(photo)
    moved = [photo] if is_correction else [other for other in _album(chat, photo) if other.days == photo.days]
    for other in moved:
        other.days, other.camera_dated = [day], False
    if len(moved) > 1 and not chat.is_on_text:
        chat.say(texts.album_dated(len(moved), date.fromordinal(day)))
    _refile(chat, photo, moved)


@on_press(Action.MOVE_MENU, Photo)
def move_menu(chat: Chat, photo: Photo) -> None:
    results.show_menu(chat, photo, texts.MOVE_MENU, clinic.move_buttons(chat, photo))


@on_press(Action.MOVE, Photo)
def move(chat: Chat, photo: Photo, subject_id: int) -> None:
    _move(chat, photo, chat.open(Subject, subject_id, Right.MANAGE))


@on_press(Action.ASK_CODE, Photo)
def ask_code(chat: Chat, photo: Photo) -> None:
    chat.ask(clinic_texts.WHICH_CODE, Action.TYPED_CODE, photo.id)


@on_press(Action.TYPED_CODE, Photo)
def typed_code(chat: Chat, photo: Photo) -> None:
    if subject := clinic.typed_patient(chat):
        _move(chat, photo, subject)
    else:
        ask_code(chat, photo)


@on_press(Action.LEAVE_UNFILED, Photo)
def leave_unfiled(chat: Chat, photo: Photo) -> None:
    if photo.subject:
        raise StaleButtonError  # It was filed since; an old button must not throw it away.
    _move(chat, photo, None)


def _move(chat: Chat, photo: Photo, subject: Subject | None) -> None:
    """The answer to "whose photo?" holds for its album; a correction, for this photo alone."""
    moved = [photo]
    if visits.hold(photo, chat.zone) is Hold.WHOSE:
        moved = [other for other in _album(chat, photo) if other.subject is None]
        people.choose_by_answer(chat.session, chat.account, subject, photo.sent_at, chat.now)
    for other in moved:
        visits.assign(other, subject)
        other.score_only = subject is None
    _refile(chat, photo, moved)


def _album(chat: Chat, photo: Photo) -> list[Photo]:
    return [other for other in photos.album_of(chat.session, photo) if other.state is PhotoState.DONE]


def _refile(chat: Chat, photo: Photo, changed: Sequence[Photo]) -> None:
    twins = {other: filing.place(chat, other) for other in changed}
    if twin := twins.get(photo):
        results.send(chat, twin, texts.DUPLICATE)
        return
    results.refresh(chat, photo)
    if photo.visit:
        history.follow_with_trend(chat, photo.visit.subject)


@on_press(Action.DELETE_PHOTO, Photo)
def delete_photo(chat: Chat, photo: Photo, confirmed: int) -> None:
    if not confirmed:
        confirm = [button(labels.DELETE, Action.DELETE_PHOTO, photo.id, 1)]
        results.show_menu(chat, photo, texts.CONFIRM_DELETE_PHOTO, [confirm])
        return
    subject = photo.visit and photo.visit.subject
    visits.delete_photo(chat.session, photo)
    chat.close(texts.PHOTO_DELETED)
    if subject:
        history.follow_with_trend(chat, subject)
