"""/patient: whose record a clinician's own photos go to."""

from datetime import timedelta

from bot.buttons import Action, Button, button, rows
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import clinic as texts
from bot.texts import labels
from napsi_core.actions import patients
from napsi_core.records import people, photos
from napsi_core.records.tables import Photo, Subject

_RECENT = 6
_STILL_ASKING = timedelta(hours=1)


@on_command("patient")
def patient_command(chat: Chat) -> None:
    if not chat.text:
        _offer_choice(chat)
    elif subject := typed_patient(chat):
        choose(chat, subject)


def typed_patient(chat: Chat) -> Subject | None:
    if not 0 < len(chat.text.strip()) <= patients.MAX_CODE_LENGTH:
        chat.say(texts.bad_code(patients.MAX_CODE_LENGTH), about=None)
        return None
    return patients.open_patient(chat, chat.text)


def _offer_choice(chat: Chat) -> None:
    chosen = patients.destination(chat, chat.now)
    choices = (button(subject.code or labels.MY_NAILS, Action.CHOOSE, subject.id) for subject in _likely_subjects(chat))
    text = texts.choose_patient(chosen, is_score_only=patients.is_score_only(chat, chat.now))
    chat.say(text, [*rows(choices, 3), [button(labels.SCORE_ONLY, Action.SCORE_ONLY)]], about=chosen)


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
    patients.choose(chat, subject, chat.sent_at)
    waiting = photos.last_unclaimed(chat.session, chat.account, since=chat.now - _STILL_ASKING)
    claim = [button(labels.FILE_WAITING, Action.MOVE, waiting.id, subject.id)] if waiting else []
    chat.say(
        texts.chosen(subject, patients.CHOICE_LASTS if chat.account.choice_until else None), [claim], about=subject
    )


@on_press(Action.SCORE_ONLY)
def score_only(chat: Chat) -> None:
    patients.choose(chat, None, chat.now)
    chat.say(texts.chosen(None, patients.CHOICE_LASTS), about=None)
