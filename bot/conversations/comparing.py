"""/compare: the same nails in two visits, side by side."""

from dataclasses import replace

from bot import attachments
from bot.buttons import Action, Button, StaleButtonError, button
from bot.chat import Chat
from bot.conversations.visits import visit_choices
from bot.routes import on_command, on_press
from bot.texts import history as texts
from bot.texts import labels
from napsi_core.clinical.course import Course
from napsi_core.records.access import Right
from napsi_core.records.courses import load_course
from napsi_core.records.tables import Subject


@on_command("compare", needs_consent=False)
def compare_command(chat: Chat) -> None:
    compare_latest(chat, chat.open_current())


@on_press(Action.COMPARE_LATEST, Subject, Right.VIEW)
def compare_latest(chat: Chat, subject: Subject) -> None:
    """Baseline against latest, or the last two if the latest is the baseline."""
    course = load_course(chat.session, subject.id, chat.zone)
    scored = [visit.id for visit in course.visits if visit.total.nails]
    if len(scored) < 2:
        chat.say(texts.ONE_VISIT if scored else texts.NO_VISITS)
        return
    baseline = course.baseline
    _compare(chat, subject, course, {baseline.id if baseline and baseline.id != scored[-1] else scored[-2], scored[-1]})


@on_press(Action.COMPARE_MENU, Subject, Right.VIEW)
def choose_visits(chat: Chat, subject: Subject, first_id: int, page: int) -> None:
    """Asks for the first visit while `first_id` is 0, and then for the second."""

    def choice(visit_id: int, label: str) -> Button:
        if first_id in (0, visit_id):
            chosen = 0 if first_id else visit_id
            return button(f"✓ {label}" if first_id else label, Action.COMPARE_MENU, subject.id, chosen, 0)
        return button(label, Action.COMPARE, subject.id, first_id, visit_id)

    choices = visit_choices(chat, subject, choice, page, Action.COMPARE_MENU, subject.id, first_id)
    chat.show(texts.CHOOSE_SECOND if first_id else texts.CHOOSE_FIRST, choices)


@on_press(Action.COMPARE, Subject, Right.VIEW)
def compare(chat: Chat, subject: Subject, first_id: int, second_id: int) -> None:
    _compare(chat, subject, load_course(chat.session, subject.id, chat.zone), {str(first_id), str(second_id)})


def _compare(chat: Chat, subject: Subject, course: Course, ids: set[str]) -> None:
    pair = tuple(visit for visit in course.visits if visit.id in ids)
    if len(pair) != 2:
        raise StaleButtonError
    baseline_id = course.baseline.id if course.baseline else None
    chat.say(
        texts.comparison(replace(course, visits=pair, baseline_id=baseline_id)),
        [[button(labels.OTHER_VISITS, Action.COMPARE_MENU, subject.id, 0, 0)]],
        attachments.comparison(subject.id, int(pair[0].id), int(pair[1].id)),
    )
