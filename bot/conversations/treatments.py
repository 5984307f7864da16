"""/treatment: what was started or stopped, and when."""

import re
from datetime import date

from sqlalchemy import select

from bot.buttons import Action, StaleButtonError, button, paged
from bot.chat import Chat
from bot.dates import EARLIEST_YEAR, find_date
from bot.routes import on_command, on_press
from bot.texts import history as texts
from bot.texts import labels
from napsi_core.records.tables import Subject, Treatment
from napsi_core.records.visits import not_future
from napsi_core.report import wording

MAX_NAME_LENGTH = 60
_PAGE = 10
_EVENT = re.compile(
    r"(?:^i |\b(?<!-))(?:(?:re)?start(?:ed|ing)?|began|resumed|^add"
    r"|(?P<stop>stop(?:ped|ping)?|ended|quit|finished|paused|discontinued|came off))\b(?!-)",
    re.IGNORECASE,
)
_WANTS_LIST = re.compile(r"$|(?:list|remove|delete)\b", re.IGNORECASE)


@on_command("treatment")
def treatment_command(chat: Chat) -> None:
    subject = chat.open_current()
    if _WANTS_LIST.match(chat.text):
        list_treatments(chat, subject, 0)
    else:
        record(chat, subject, stopped=0)


@on_press(Action.TREATMENTS, Subject)
def list_treatments(chat: Chat, subject: Subject, page: int) -> None:
    newest_first = select(Treatment).where(Treatment.subject_id == subject.id).order_by(Treatment.day.desc(), "id")
    shown, turns = paged(chat.session.scalars(newest_first).all(), page, _PAGE, Action.TREATMENTS, subject.id)
    removals = [[button(labels.remove(texts.treatment(it)), Action.REMOVE_TREATMENT, it.id)] for it in shown]
    add = [
        button(labels.STARTED, Action.ASK_TREATMENT, subject.id, 0),
        button(labels.STOPPED, Action.ASK_TREATMENT, subject.id, 1),
    ]
    chat.show(texts.treatments(shown), [add, *removals, turns])


@on_press(Action.ASK_TREATMENT, Subject)
def ask_treatment(chat: Chat, subject: Subject, stopped: int) -> None:
    chat.ask(texts.ask_treatment(stopped=bool(stopped)), Action.TYPED_TREATMENT, subject.id, stopped)


@on_press(Action.TYPED_TREATMENT, Subject)
def record(chat: Chat, subject: Subject, stopped: int) -> None:
    found = find_date(chat.text, chat.today)
    days = [chat.today] if found.days is None else not_future(found.days, chat.today)
    events, name = list(_EVENT.finditer(found.rest)), " ".join(_EVENT.sub("", found.rest).split()).strip(" ,:")
    if found.days and not days:
        chat.say(texts.TREATMENT_FUTURE)
        return
    if events:
        stopped = bool(events[0]["stop"])
    if len(events) > 1 or find_date(name, chat.today).days:
        fault = texts.ONE_TREATMENT
    elif not 0 < len(name) <= MAX_NAME_LENGTH:
        fault = texts.treatment_name_needed(MAX_NAME_LENGTH)
    else:
        fault = "" if days else texts.TREATMENT_BAD_DATE
    if fault:
        chat.ask(fault, Action.TYPED_TREATMENT, subject.id, stopped)
        return
    treatment = Treatment(subject=subject, name=name, stopped=bool(stopped))
    chat.session.add(treatment)
    chat.session.flush()
    if len(days) == 1:
        set_day(chat, treatment, days[0].toordinal())
    else:
        choices = [button(wording.day(day), Action.DATE_TREATMENT, treatment.id, day.toordinal()) for day in days]
        chat.say(texts.treatment_day_question(treatment), [choices])


@on_press(Action.DATE_TREATMENT, Treatment)
def set_day(chat: Chat, treatment: Treatment, ordinal: int) -> None:
    if not date(EARLIEST_YEAR, 1, 1).toordinal() <= ordinal <= chat.today.toordinal():
        raise StaleButtonError
    treatment.day = date.fromordinal(ordinal)
    remove = button(labels.REMOVE, Action.REMOVE_TREATMENT, treatment.id)
    everything = button(labels.TREATMENTS, Action.TREATMENTS, treatment.subject_id, 0)
    chat.show(texts.treatment_noted(treatment), [[remove, everything]])


@on_press(Action.REMOVE_TREATMENT, Treatment)
def remove_treatment(chat: Chat, treatment: Treatment) -> None:
    subject = treatment.subject
    chat.session.delete(treatment)
    list_treatments(chat, subject, 0)
