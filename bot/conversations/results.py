"""The result of a photo or an album: its text, its buttons, and "Why?"."""

from collections.abc import Sequence
from datetime import date

from bot import attachments
from bot.buttons import Action, Button, Keyboard, button, rows
from bot.chat import Chat
from bot.conversations import clinic
from bot.conversations.visits import review_status
from bot.routes import on_press
from bot.texts import labels, lines, paragraphs
from bot.texts import results as texts
from napsi_core.clinical.score import NailState
from napsi_core.records import naming, people, photos, visits
from napsi_core.records.access import Right
from napsi_core.records.courses import current_model, load_visit, photo_nails
from napsi_core.records.tables import JobKind, Photo
from napsi_core.records.visits import Hold
from napsi_core.report import wording


def send_first(chat: Chat, batch: Sequence[Photo]) -> None:
    """With the pictures that the workers drew."""
    chat.about = next((photo.subject for photo in batch if not photo.problem), None)
    pictures = photos.drawn_pictures(chat.session, batch)
    chat.send_drawn(_text(chat, batch), _buttons(chat, batch), pictures, reply_to=batch[0].message_id)
    _listen_for_date(chat, batch)


def send(chat: Chat, photo: Photo, preface: str = "") -> None:
    chat.about = photo.subject
    chat.say(paragraphs(preface, _text(chat, [photo])), _buttons(chat, [photo]), attachments.annotated(photo.id))


def refresh(chat: Chat, photo: Photo, *, redraw: bool = True) -> None:
    """Bring the pressed result up to date, be it one photo's or its album's."""
    chat.about = photo.subject
    album = [other for other in photos.album_of(chat.session, photo) if other.state in photos.ANSWERED]
    is_one_record = all(other.problem or other.subject is photo.subject for other in album)
    if chat.is_owner and chat.is_on_text and photo.picture_message_id and is_one_record:
        if redraw:
            chat.redraw(photo.picture_message_id, attachments.annotated(photo.id))
        chat.show(_text(chat, album), _buttons(chat, album))
    else:
        chat.show(_text(chat, [photo]), _buttons(chat, [photo]), attachments.annotated(photo.id), redraw=redraw)
    _listen_for_date(chat, [photo])


def show_menu(chat: Chat, photo: Photo, question: str, choices: Keyboard) -> None:
    """Under the photo's picture, in place of its result."""
    back = [button(labels.BACK, Action.PHOTO, photo.id, 1)]
    chat.show(question, [*choices, back], attachments.annotated(photo.id), redraw=False)


def naming_buttons(photo: Photo) -> list[Button]:
    count = len(naming.row_of(photo))
    options = enumerate(naming.namings_of(photo))
    return [button(labels.naming(names), Action.NAME_ALL, photo.id, count, index) for index, names in options]


def day_buttons(photo: Photo, days: Sequence[date]) -> list[Button]:
    return [button(wording.day(day), Action.PICK_DATE, photo.id, day.toordinal()) for day in days]


def needs_names(photo: Photo) -> bool:
    scored = (nail for nail in naming.fingernails(photo) if nail.state is NailState.SCORED)
    return not photo.score_only and not all(map(naming.name_of, scored))


@on_press(Action.PHOTO, Photo, Right.VIEW)
def show_photo(chat: Chat, photo: Photo, in_place: int) -> None:
    if in_place:
        refresh(chat, photo)
    else:
        send(chat, photo)


@on_press(Action.WHY, Photo, Right.VIEW)
def explain(chat: Chat, photo: Photo) -> None:
    model = current_model(chat.session)
    if model and model.version != photo.model:
        chat.say(texts.WHY_NOT_YET)
    else:
        chat.order_picture(JobKind.EXPLAIN, texts.WHY, photo_id=photo.id)


def _text(chat: Chat, batch: Sequence[Photo]) -> str:
    scored = [photo for photo in batch if not photo.problem]
    nails = {photo: photo_nails(chat.session, photo, chat.zone) for photo in scored}
    parts = []
    for number, photo in enumerate(batch, 1):
        if photo.problem:
            part = texts.problem(photo)
        else:
            replaced = {str(nail.id) for nail in photo.nails if nail.replaced}
            listed = (texts.nail_line(nail, replaced=nail.id in replaced) for nail in nails[photo])
            part = lines(texts.headline(nails[photo]), *listed, texts.warning(nails[photo]), _filing(chat, photo))
        parts.append(texts.numbered(number, part) if len(batch) > 1 else part)
    if not scored:
        return paragraphs(*parts)
    advice = texts.advice([nails.get(photo, []) for photo in batch])
    return paragraphs(*parts, advice, *(_next_steps(chat, scored) if chat.is_owner else ()), wording.CAVEAT)


def _filing(chat: Chat, photo: Photo) -> str:
    if photo.visit is None or not chat.is_owner:
        return ""
    is_dated = photo.visit.backdated or (photo.days is not None and not photo.camera_dated)
    return lines(
        texts.filed_under(photo.visit.at.astimezone(chat.zone), by_camera=photo.camera_dated) if is_dated else "",
        texts.retake([name for nail in visits.retaken(chat.session, photo) if (name := naming.name_of(nail))]),
    )


def _next_steps(chat: Chat, scored: Sequence[Photo]) -> list[str]:
    steps = []
    for visit in dict.fromkeys(photo.visit for photo in scored if photo.visit):
        shown = load_visit(chat.session, visit, chat.zone)
        steps.append(lines(texts.visit_so_far(shown), review_status(chat, visit, shown)))
    holds = dict.fromkeys(visits.hold(photo, chat.zone) for photo in scored if not photo.visit)
    steps += [texts.HOLDS[hold] for hold in holds if hold]
    if any(photo.visit and needs_names(photo) for photo in scored):
        steps.append(texts.NAME_THEM)
    return steps


def _buttons(chat: Chat, batch: Sequence[Photo]) -> Keyboard:
    scored = {number: photo for number, photo in enumerate(batch, 1) if not photo.problem}
    held = _held(batch)
    keyboard = _hold_buttons(chat, held) if held else []
    for number, photo in scored.items():
        prompts, extras = _prompts(chat, photo), _extras(chat, photo)
        if len(batch) > 1:
            prompts = [Button(labels.for_photo(number, label), data) for label, data in prompts]
            extras = []
        keyboard += [*rows(prompts, 2), extras]
    if len(batch) > 1:
        keyboard += rows((button(labels.photo(number), Action.PHOTO, it.id, 0) for number, it in scored.items()), 3)
        filed = {photo.visit_id for photo in scored.values()}
        if len(filed) == 1 and (visit_id := filed.pop()):
            keyboard.append([button(labels.SHARE_VISIT, Action.SHARE_VISIT, visit_id)])
    return keyboard


def _held(batch: Sequence[Photo]) -> Photo | None:
    return next((photo for photo in batch if not photo.problem and not photo.visit), None)


def _listen_for_date(chat: Chat, batch: Sequence[Photo]) -> None:
    """People type their answer to "When was it taken?" without pressing anything."""
    held = _held(batch)
    if held and held.subject and not chat.account.awaiting:
        chat.listen(Action.TYPED_DATE, held.id)


def _hold_buttons(chat: Chat, photo: Photo) -> list[list[Button]]:
    match visits.hold(photo, chat.zone):
        case Hold.WHOSE:
            return [*clinic.move_buttons(chat, photo), [button(labels.SCORE_ONLY, Action.LEAVE_UNFILED, photo.id)]]
        case Hold.AMBIGUOUS_DATE:
            return [day_buttons(photo, visits.possible_days(photo, chat.zone))]
        case Hold.FUTURE_DATE | Hold.IMPOSSIBLE_DATE:
            today = button(labels.TODAY, Action.PICK_DATE, photo.id, chat.today.toordinal())
            return [[today, button(labels.CHANGE_DATE, Action.ASK_DATE, photo.id)]]
    return []


def _prompts(chat: Chat, photo: Photo) -> list[Button]:
    """The likeliest next taps."""
    if not (chat.is_owner and photo.visit):
        return []
    undo = [button(labels.UNDO, Action.UNDO_RETAKE, photo.id)] if visits.retaken(chat.session, photo) else []
    if not needs_names(photo):
        is_named = any(nail.hand for nail in naming.fingernails(photo))
        return [button(labels.OTHER_HAND, Action.OTHER_HAND, photo.id)] * is_named + undo
    choices = naming_buttons(photo)
    if not choices:
        return [button(labels.NAME_FINGERS, Action.FIX, photo.id), *undo]
    if len(choices) <= 2:
        return choices + undo
    if len(naming.row_of(photo)) == len(naming.BOTH_THUMBS):
        return [choices[0], button(labels.OTHER_FINGERS, Action.NAME_MENU, photo.id), *undo]
    return [button(labels.NAME_FINGERS, Action.NAME_MENU, photo.id), *undo]


def _extras(chat: Chat, photo: Photo) -> list[Button]:
    is_scored = any(nail.state is NailState.SCORED and not nail.dropped for nail in photo.nails)
    extras = [button(labels.WHY, Action.WHY, photo.id)] if is_scored else []
    if chat.is_owner:
        extras.append(button(labels.FIX, Action.FIX, photo.id))
        if photo.score_only or (photo.subject and people.has_patients(chat.session, chat.account)):
            extras.append(button(labels.MOVE, Action.MOVE_MENU, photo.id))
        if photo.visit:
            extras.append(button(labels.SHARE_VISIT, Action.SHARE_VISIT, photo.visit.id))
    return extras
