"""/treatment: what was started or stopped, and when."""

import re
from datetime import date

from bot.buttons import Action, button, paged
from bot.chat import Chat
from bot.dates import find_date
from bot.routes import on_command, on_press
from bot.texts import Text, labels
from bot.texts import treatments as texts
from napsi_core import language
from napsi_core.actions import patients, treatments
from napsi_core.clinical.filing import possible_days
from napsi_core.records.tables import Subject, Treatment
from napsi_core.records.visits import treatments_of

_PAGE = 10
_EVENT = re.compile(
    r"(?:^i |\b(?<!-))(?:(?:re)?start(?:ed|ing)?|began|resumed|^add"
    r"|(?P<stop>stop(?:ped|ping)?|ended|quit|finished|paused|discontinued|came off))\b(?!-)",
    re.IGNORECASE,
)
_WANTS_LIST = re.compile(r"$|(?:list|remove|delete)\b", re.IGNORECASE)


@on_command("treatment")
def treatment_command(chat: Chat) -> None:
    subject = patients.current_subject(chat)
    if _WANTS_LIST.match(chat.text):
        list_treatments(chat, subject, 0)
    else:
        record(chat, subject, stopped=False)


@on_press(Action.TREATMENTS, Subject)
def list_treatments(chat: Chat, subject: Subject, page: int) -> None:
    shown, turns = paged(treatments_of(chat.session, subject), page, _PAGE, Action.TREATMENTS, subject.id)
    removals = [[button(labels.remove(texts.entry(it)), Action.REMOVE_TREATMENT, it.id)] for it in shown]
    add = [
        button(labels.STARTED, Action.ASK_TREATMENT, subject.id, False),
        button(labels.STOPPED, Action.ASK_TREATMENT, subject.id, True),
    ]
    chat.show(texts.listed(shown), [add, *removals, turns], about=subject)


@on_press(Action.ASK_TREATMENT, Subject)
def ask_treatment(chat: Chat, subject: Subject, stopped: bool) -> None:
    question = texts.WHAT_STOPPED if stopped else texts.WHAT_STARTED
    chat.ask(question, Action.TYPED_TREATMENT, subject.id, stopped, about=subject)


@on_press(Action.TYPED_TREATMENT, Subject)
def record(chat: Chat, subject: Subject, stopped: bool) -> None:
    found = find_date(chat.text, chat.today)
    days = possible_days(found.days, chat.today)
    events, name = list(_EVENT.finditer(found.rest)), " ".join(_EVENT.sub("", found.rest).split()).strip(" ,:")
    if found.days and not days:
        chat.say(texts.FUTURE_DATE, about=subject)
        return
    if events:
        stopped = bool(events[0]["stop"])
    fault: Text = "" if days else texts.BAD_DATE
    if len(events) > 1 or find_date(name, chat.today).days:
        fault = texts.ONE_AT_A_TIME
    elif not 0 < len(name) <= treatments.MAX_NAME_LENGTH:
        fault = texts.name_needed(treatments.MAX_NAME_LENGTH)
    if fault:
        chat.ask(fault, Action.TYPED_TREATMENT, subject.id, stopped, about=subject)
    elif len(days) == 1:
        _confirm(chat, treatments.note(chat, subject, name, days[0], stopped=stopped))
    else:
        treatment = treatments.note(chat, subject, name, None, stopped=stopped)
        choices = [button(language.day(day), Action.DATE_TREATMENT, treatment.id, day) for day in days]
        chat.say(texts.which_day(treatment), [choices], about=subject)


@on_press(Action.DATE_TREATMENT, Treatment)
def set_day(chat: Chat, treatment: Treatment, day: date) -> None:
    treatments.set_day(chat, treatment, day)
    _confirm(chat, treatment)


def _confirm(chat: Chat, treatment: Treatment) -> None:
    remove = button(labels.REMOVE, Action.REMOVE_TREATMENT, treatment.id)
    everything = button(labels.TREATMENTS, Action.TREATMENTS, treatment.subject_id, 0)
    chat.show(texts.noted(treatment), [[remove, everything]], about=treatment.subject)


@on_press(Action.REMOVE_TREATMENT, Treatment)
def remove_treatment(chat: Chat, treatment: Treatment) -> None:
    treatments.remove(chat, treatment)
    list_treatments(chat, treatment.subject, 0)
