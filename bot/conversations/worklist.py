"""/patients: a clinician's worklist, and one patient's card."""

from collections.abc import Sequence
from math import ceil

from bot import attachments
from bot.buttons import Action, Button, Keyboard, button, paged, rows
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import Text, general, labels
from bot.texts import clinic as texts
from bot.texts import history as history_texts
from napsi_core.actions import erasure, sharing
from napsi_core.actions.access import Right, authorise
from napsi_core.language import day
from napsi_core.records import visits
from napsi_core.records.courses import load_course
from napsi_core.records.tables import Subject
from napsi_core.records.worklist import Case, worklist

_PAGE = 8
_MOST_MATCHES = 20
_MOST_WARNED_VISITS = 6


@on_command("patients", needs_consent=False)
def patients_command(chat: Chat) -> None:
    if not chat.text:
        show_page(chat, 0)
        return
    cases, wanted = worklist(chat.session, chat.account), chat.text.casefold()
    found = [case for case in cases if wanted in texts.subject_name(case.subject, chat.account.id).casefold()]
    chat.say(texts.matches(len(found), _MOST_MATCHES), _case_buttons(chat, found[:_MOST_MATCHES]), about=None)


@on_press(Action.PATIENTS)
def show_page(chat: Chat, page: int) -> None:
    cases = worklist(chat.session, chat.account)
    if not cases:
        chat.show(texts.NO_PATIENTS, about=None)
        return
    shown, turns = paged(cases, page, _PAGE, Action.PATIENTS)
    pages = ceil(len(cases) / _PAGE)
    keyboard = [*_case_buttons(chat, shown), turns, [button(labels.PATIENTS_CSV, Action.PATIENTS_CSV)]]
    chat.show(texts.worklist(cases, min(page + 1, pages), pages), keyboard, about=None)


def _case_buttons(chat: Chat, cases: Sequence[Case]) -> list[list[Button]]:
    def opens(case: Case) -> Button:
        label = texts.case_label(case, chat.account.id)
        if case.visit:
            return button(label, Action.VISIT, case.visit.id, False)
        return button(label, Action.PATIENT, case.subject.id)

    return rows(map(opens, cases), 1)


@on_press(Action.PATIENTS_CSV)
def send_csv(chat: Chat) -> None:
    for case in worklist(chat.session, chat.account):
        authorise(chat, Right.VIEW, case.visit or case.subject)  # Each patient sees it.
    chat.send_document("patients.csv", attachments.patients_nails(chat.account.id), texts.PATIENTS_CSV, about=None)


@on_press(Action.PATIENT, Subject, Right.VIEW)
def show_card(chat: Chat, subject: Subject) -> None:
    choices = []
    if latest := visits.latest_visit(chat.session, subject):
        choices = [
            button(labels.LATEST_VISIT if latest.reviewed else labels.REVIEW, Action.VISIT, latest.id, False),
            button(labels.HISTORY, Action.HISTORY, subject.id, 0),
            button(labels.COMPARE, Action.COMPARE_LATEST, subject.id),
            button(labels.VISITS, Action.VISITS, subject.id, 0),
            button(labels.PDF, Action.REPORT, subject.id),
        ]
    if not chat.owns(subject):
        choices.append(button(labels.ASK_PHOTOS, Action.ASK_PHOTOS, subject.id))
        choices.append(button(labels.LEAVE, Action.LEAVE, subject.id, False))
    elif subject.code:
        choices.append(button(labels.FILE_HERE, Action.CHOOSE, subject.id))
        choices.append(button(labels.SHARE_ALL, Action.SHARE_ALL, subject.id))
        choices.append(button(labels.DELETE_PATIENT, Action.DELETE_PATIENT, subject.id, False))
    warned = visits.warned_visits(chat.session, subject, _MOST_WARNED_VISITS)
    warnings = (button(f"⚠️ {day(visit.day)}", Action.VISIT, visit.id, False) for visit in warned)
    summary = history_texts.summary(load_course(chat.session, subject.id, chat.zone), is_own=chat.owns(subject))
    chat.say(summary, [*rows(warnings, 3), *rows(choices, 3)], about=subject)


@on_press(Action.ASK_PHOTOS, Subject, Right.VIEW)
def ask_for_photos(chat: Chat, subject: Subject) -> None:
    chat.say(texts.PHOTOS_ASKED if sharing.ask_for_photos(chat, subject) else texts.PHOTOS_ASKED_ALREADY, about=subject)


@on_press(Action.LEAVE, Subject, Right.VIEW)
def leave(chat: Chat, subject: Subject, confirmed: bool) -> None:
    if confirmed:
        sharing.leave(chat, subject)
        chat.close(texts.LEFT, about=subject)
    else:
        chat.say(texts.CONFIRM_LEAVE, _answers(labels.YES_LEAVE, Action.LEAVE, subject), about=subject)


@on_press(Action.DELETE_PATIENT, Subject)
def delete_patient(chat: Chat, subject: Subject, confirmed: bool) -> None:
    if confirmed:
        erasure.delete_patient(chat, subject)
        chat.close(texts.PATIENT_DELETED, about=None)
    else:
        chat.say(texts.CONFIRM_DELETE_PATIENT, _answers(labels.DELETE, Action.DELETE_PATIENT, subject), about=subject)


def _answers(yes: Text, action: Action, subject: Subject) -> Keyboard:
    return [[button(yes, action, subject.id, True), button(labels.CANCEL, Action.KEEP_PATIENT, subject.id)]]


@on_press(Action.KEEP_PATIENT, Subject, Right.VIEW)
def keep_patient(chat: Chat, subject: Subject) -> None:
    """It names the record, so that it can't claim to have kept one that is deleted or left."""
    chat.close(general.CANCELLED, about=subject)
