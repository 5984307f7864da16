"""Naming fingers, dropping a false nail, and taking back a retake."""

from bot.buttons import Action, StaleButtonError, button, pick, rows
from bot.chat import Chat
from bot.conversations import history, placing, results
from bot.routes import on_press
from bot.texts import labels
from bot.texts import results as texts
from napsi_core.clinical.course import ALL_NAMES
from napsi_core.clinical.score import Finger
from napsi_core.records import naming, photos, visits, work
from napsi_core.records.courses import photo_nails
from napsi_core.records.tables import Nail, Photo
from napsi_core.report.wording import finger_name, nail_name

_MOST_NAIL_BUTTONS = 60


@on_press(Action.FIX, Photo)
def fix_menu(chat: Chat, photo: Photo) -> None:
    nails = [button(nail_name(nail), Action.NAIL_MENU, int(nail.id)) for nail in photo_nails(chat.session, photo)]
    nails += [button(labels.restore(nail.number), Action.DROP_NAIL, nail.id, 0) for nail in photo.nails if nail.dropped]
    others = [button(labels.NAME_FINGERS, Action.NAME_MENU, photo.id)] if results.naming_buttons(photo) else []
    others.append(button(labels.CHANGE_DATE, Action.ASK_DATE, photo.id))
    others.append(button(labels.DELETE_PHOTO, Action.DELETE_PHOTO, photo.id, 0))
    results.show_menu(chat, photo, texts.FIX_MENU, [*rows(nails[:_MOST_NAIL_BUTTONS], 3), others])


@on_press(Action.NAME_MENU, Photo)
def name_menu(chat: Chat, photo: Photo) -> None:
    choices = results.naming_buttons(photo)
    both = [choices.pop(0)] if len(choices) % 2 else []  # "Both thumbs" or "Both hands".
    half = len(choices) // 2
    by_hand = [[left, right] for left, right in zip(reversed(choices[:half]), choices[half:], strict=True)]
    results.show_menu(chat, photo, texts.WHICH_FINGERS, [both, *by_hand])


@on_press(Action.NAME_ALL, Photo)
def name_all(chat: Chat, photo: Photo, count: int, index: int) -> None:
    if count != len(naming.row_of(photo)):
        raise StaleButtonError
    was_unnamed = results.needs_names(photo)
    naming.name_in_order(photo, pick(naming.namings_of(photo), index))
    _follow(chat, photo, is_naming=was_unnamed)


@on_press(Action.OTHER_HAND, Photo)
def other_hand(chat: Chat, photo: Photo) -> None:
    naming.switch_hand(photo)
    _follow(chat, photo)


@on_press(Action.NAIL_MENU, Nail)
def nail_menu(chat: Chat, nail: Nail) -> None:
    shown = next((shown for shown in photo_nails(chat.session, nail.photo) if shown.id == str(nail.id)), None)
    if shown is None:
        raise StaleButtonError
    names = [button(finger_name(name), Action.NAME_NAIL, nail.id, index) for index, name in enumerate(ALL_NAMES)]
    by_hand = list(zip(*rows(names, len(Finger)), strict=True)) if nail in naming.fingernails(nail.photo) else []
    drop = [button(labels.NOT_A_NAIL, Action.DROP_NAIL, nail.id, 1)]
    results.show_menu(chat, nail.photo, texts.which_finger(shown), [*by_hand, drop])


@on_press(Action.NAME_NAIL, Nail)
def name_nail(chat: Chat, nail: Nail, index: int) -> None:
    if nail not in naming.fingernails(nail.photo):
        raise StaleButtonError
    was_unnamed = naming.name_of(nail) is None
    naming.name_one(nail, pick(ALL_NAMES, index))
    _follow(chat, nail.photo, is_naming=was_unnamed)


@on_press(Action.DROP_NAIL, Nail)
def drop_nail(chat: Chat, nail: Nail, dropped: int) -> None:
    if dropped and all(other.dropped or other is nail for other in nail.photo.nails):
        placing.delete_photo(chat, nail.photo, confirmed=0)
        return
    naming.set_dropped(nail, bool(dropped))
    _follow(chat, nail.photo)


@on_press(Action.UNDO_RETAKE, Photo)
def undo_retake(chat: Chat, photo: Photo) -> None:
    visits.undo_retake(chat.session, photo)
    _follow(chat, photo)


def _follow(chat: Chat, photo: Photo, *, is_naming: bool = False) -> None:
    """Picture, totals and trend follow. While the person is naming one photo after another, the trend waits."""
    if photo.visit:
        visits.settle(chat.session, photo.visit)
    results.refresh(chat, photo)
    if photo.visit is None:
        return
    is_midway = is_naming and any(map(results.needs_names, photos.album_of(chat.session, photo)))
    if not is_midway or work.cancel_trends(chat.session, chat.account, photo.visit.subject):
        history.follow_with_trend(chat, photo.visit.subject)
