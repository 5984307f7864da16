"""/patient: whose record a clinician's own photos go to."""

from datetime import timedelta

from sqlalchemy import select

from bot.buttons import Action, Button, button, rows
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import clinic as texts
from bot.texts import labels
from napsi_core.records import people
from napsi_core.records.tables import Photo, PhotoState, Subject

MAX_CODE_LENGTH = 32
_RECENT = 6
_STILL_ASKING = timedelta(hours=1)


@on_command("patient")
def patient_command(chat: Chat) -> None:
    if not chat.text:
        _offer_choice(chat)
    elif subject := typed_patient(chat):
        choose(chat, subject)


def typed_patient(chat: Chat) -> Subject | None:
    if not 0 < len(chat.text.strip()) <= MAX_CODE_LENGTH:
        chat.say(texts.bad_code(MAX_CODE_LENGTH))
        return None
    return people.patient(chat.session, chat.account, chat.text)


def _offer_choice(chat: Chat) -> None:
    chat.about = people.destination(chat.session, chat.account, chat.now)
    choices = (button(subject.code or labels.MY_NAILS, Action.CHOOSE, subject.id) for subject in _likely_subjects(chat))
    text = texts.choose_patient(is_score_only=people.is_score_only(chat.account, chat.now), is_lapsed=not chat.about)
    chat.say(text, [*rows(choices, 3), [button(labels.SCORE_ONLY, Action.SCORE_ONLY)]])


def _likely_subjects(chat: Chat) -> list[Subject]:
    return [
        *people.recent_patients(chat.session, chat.account, _RECENT),
        people.own_subject(chat.session, chat.account),
    ]


def move_buttons(chat: Chat, photo: Photo) -> list[list[Button]]:
    others = [subject for subject in _likely_subjects(chat) if subject is not photo.subject]
    choices = [button(subject.code or labels.MY_NAILS, Action.MOVE, photo.id, subject.id) for subject in others]
    return rows([*choices, button(labels.OTHER_CODE, Action.ASK_CODE, photo.id)], 3)


@on_press(Action.CHOOSE, Subject)
def choose(chat: Chat, subject: Subject) -> None:
    people.choose(chat.session, chat.account, subject, chat.sent_at)
    chat.about = subject
    unclaimed = select(Photo.id).where(
        Photo.account_id == chat.account.id,
        Photo.received_at > chat.now - _STILL_ASKING,
        Photo.state == PhotoState.DONE,
        Photo.subject_id.is_(None),
        ~Photo.score_only,
    )
    photo_id = chat.session.scalars(unclaimed.order_by(Photo.id.desc())).first()
    claim = [button(labels.FILE_WAITING, Action.MOVE, photo_id, subject.id)] if photo_id else []
    chat.say(texts.chosen(subject, people.CHOICE_LASTS if chat.account.choice_until else None), [claim])


@on_press(Action.SCORE_ONLY)
def score_only(chat: Chat) -> None:
    people.choose(chat.session, chat.account, None, chat.now)
    chat.say(texts.chosen(None, people.CHOICE_LASTS))
