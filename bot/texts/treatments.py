"""What is said about treatments."""

from collections.abc import Sequence

from bot.texts import lines, paragraphs
from napsi_core.language import N_, _, day
from napsi_core.records.tables import Treatment

HELP = N_("Tap a button, or type it in one go: /treatment started methotrexate 3 March")
WHAT_STARTED = N_("What was started, and when? For example: methotrexate 3 March")
WHAT_STOPPED = N_("What was stopped, and when? For example: methotrexate 3 March")
FUTURE_DATE = N_("That date is in the future, so I noted nothing. Tell me once it has happened.")
BAD_DATE = N_("I couldn't make sense of that date, so I noted nothing. Type it like this: cream 3 March 2026")
ONE_AT_A_TIME = N_("I note one start or stop at a time, so I noted nothing. Type the first: stopped cream 3 March")


def name_needed(longest: int) -> str:
    text = _("Please give the treatment a name of up to {longest} characters, and type it again: methotrexate 3 March")
    return text.format(longest=longest)


def entry(treatment: Treatment) -> str:
    text = _("{day}: stopped {name}") if treatment.stopped else _("{day}: started {name}")
    return text.format(day=day(treatment.day) if treatment.day else _("Date not chosen"), name=treatment.name)


def noted(treatment: Treatment) -> str:
    return _("Noted. {entry}\nIt is marked in /history.").format(entry=entry(treatment))


def which_day(treatment: Treatment) -> str:
    return _("{name}: which day do you mean?").format(name=treatment.name)


def listed(treatments: Sequence[Treatment]) -> str:
    return paragraphs(lines(*map(entry, treatments)) or _("No treatments noted yet."), HELP)
