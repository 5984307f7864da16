"""/patients: a clinician's worklist, and one patient's card."""

from collections.abc import Sequence
from datetime import timedelta
from math import ceil

from bot import attachments
from bot.buttons import Action, Button, StaleButtonError, button, paged, rows
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import clinic as texts
from bot.texts import history as history_texts
from bot.texts import labels
from napsi_core.records import access, erasure, sharing, visits
from napsi_core.records.access import Case, Right
from napsi_core.records.courses import load_course
from napsi_core.records.tables import Grant, GrantState, Subject

_PAGE = 8
_MOST_MATCHES = 20
_ASK_EVERY = timedelta(days=1)
_CANCEL = button(labels.CANCEL, Action.CANCEL)


@on_command("patients", needs_consent=False)
def patients_command(chat: Chat) -> None:
    if not chat.text:
        show_page(chat, 0)
        return
    cases, wanted = access.worklist(chat.session, chat.account), chat.text.casefold()
    found = [case for case in cases if wanted in texts.subject_name(case.subject, chat.account.id).casefold()]
    chat.say(texts.matches(len(found), _MOST_MATCHES), _case_buttons(chat, found[:_MOST_MATCHES]))


@on_press(Action.PATIENTS)
def show_page(chat: Chat, page: int) -> None:
    cases = access.worklist(chat.session, chat.account)
    if not cases:
        chat.show(texts.NO_PATIENTS)
        return
    shown, turns = paged(cases, page, _PAGE, Action.PATIENTS)
    pages = ceil(len(cases) / _PAGE)
    keyboard = [*_case_buttons(chat, shown), turns, [button(labels.PATIENTS_CSV, Action.PATIENTS_CSV)]]
    chat.show(texts.worklist(cases, min(page + 1, pages), pages), keyboard)


def _case_buttons(chat: Chat, cases: Sequence[Case]) -> list[list[Button]]:
    def opens(case: Case) -> Button:
        label = texts.case_label(case, chat.account.id, chat.zone)
        if case.visit:
            return button(label, Action.VISIT, case.visit.id, 0)
        return button(label, Action.PATIENT, case.subject.id)

    return rows(map(opens, cases), 1)


@on_press(Action.PATIENTS_CSV)
def send_csv(chat: Chat) -> None:
    for case in access.worklist(chat.session, chat.account):
        access.authorise(chat.session, chat.account, Right.VIEW, case.visit or case.subject)  # Each patient sees it.
    chat.send_document("patients.csv", attachments.patients_nails(chat.account.id), texts.PATIENTS_CSV)


@on_press(Action.PATIENT, Subject, Right.VIEW)
def show_card(chat: Chat, subject: Subject) -> None:
    choices = []
    if latest := visits.latest_visit(chat.session, subject):
        choices = [
            button(labels.LATEST_VISIT if latest.reviewed else labels.REVIEW, Action.VISIT, latest.id, 0),
            button(labels.HISTORY, Action.HISTORY, subject.id, 0),
            button(labels.COMPARE, Action.COMPARE_LATEST, subject.id),
            button(labels.VISITS, Action.VISITS, subject.id, 0),
            button(labels.PDF, Action.REPORT, subject.id),
        ]
    if not chat.is_owner:
        choices.append(button(labels.ASK_PHOTOS, Action.ASK_PHOTOS, subject.id))
        choices.append(button(labels.LEAVE, Action.LEAVE, subject.id, 0))
    elif subject.code:
        choices.append(button(labels.FILE_HERE, Action.CHOOSE, subject.id))
        choices.append(button(labels.SHARE_ALL, Action.SHARE_ALL, subject.id))
        choices.append(button(labels.DELETE_PATIENT, Action.DELETE_PATIENT, subject.id, 0))
    summary = history_texts.summary(load_course(chat.session, subject.id, chat.zone))
    chat.say(texts.card(summary, visits.warned_days(chat.session, subject, chat.zone)), rows(choices, 3))


def _own_grant(chat: Chat, subject: Subject) -> Grant:
    for grant in sharing.grants_between(chat.session, subject, chat.account.id):
        if grant.state is GrantState.ALLOWED:
            return grant
    raise StaleButtonError


@on_press(Action.ASK_PHOTOS, Subject, Right.VIEW)
def ask_for_photos(chat: Chat, subject: Subject) -> None:
    grant = _own_grant(chat, subject)
    if grant.photos_asked_at and chat.now - grant.photos_asked_at < _ASK_EVERY:
        chat.say(texts.PHOTOS_ASKED_ALREADY)
        return
    grant.photos_asked_at = chat.now
    chat.to(subject.owner, subject).say(texts.photos_wanted(chat.account.name))
    chat.say(texts.PHOTOS_ASKED)


@on_press(Action.LEAVE, Subject, Right.VIEW)
def leave(chat: Chat, subject: Subject, confirmed: int) -> None:
    grant = _own_grant(chat, subject)
    if not confirmed:
        chat.say(texts.CONFIRM_LEAVE, [[button(labels.YES_LEAVE, Action.LEAVE, subject.id, 1), _CANCEL]])
        return
    sharing.end(chat.session, grant)
    chat.close(texts.LEFT)
    chat.to(subject.owner, subject).say(texts.clinician_left(chat.account.name))


@on_press(Action.DELETE_PATIENT, Subject)
def delete_patient(chat: Chat, subject: Subject, confirmed: int) -> None:
    if subject.code is None:
        raise StaleButtonError
    if not confirmed:
        chat.say(texts.CONFIRM_DELETE_PATIENT, [[button(labels.DELETE, Action.DELETE_PATIENT, subject.id, 1), _CANCEL]])
        return
    erasure.delete_subject(chat.session, subject)
    chat.about = None
    chat.close(texts.PATIENT_DELETED)
