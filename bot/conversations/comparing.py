"""/compare: the same nails in two visits, side by side."""

from bot import attachments
from bot.buttons import Action, Button, button
from bot.chat import Chat
from bot.conversations.visits import visit_choices
from bot.routes import on_command, on_press
from bot.texts import history as texts
from bot.texts import labels, paragraphs
from napsi_core.actions import patients
from napsi_core.actions.access import Right, UnavailableError
from napsi_core.clinical.course import Course
from napsi_core.clinical.visits import Visit
from napsi_core.records.courses import load_course
from napsi_core.records.tables import Subject


@on_command("compare", needs_consent=False)
def compare_command(chat: Chat) -> None:
    compare_latest(chat, patients.current_subject(chat))


@on_press(Action.COMPARE_LATEST, Subject, Right.VIEW)
def compare_latest(chat: Chat, subject: Subject) -> None:
    course = load_course(chat.session, subject.id, chat.zone)
    if pair := course.default_pair():
        _compare(chat, subject, course, *pair)
    elif course.limbs:
        chat.say(paragraphs(texts.warning(course.warnings), texts.one_visit(is_own=chat.owns(subject))), about=subject)
    else:
        chat.say(texts.nothing_scored(course, is_own=chat.owns(subject)), about=subject)


@on_press(Action.COMPARE_MENU, Subject, Right.VIEW)
def choose_visits(chat: Chat, subject: Subject, first_id: int, page: int) -> None:
    """Asks for the first visit while `first_id` is 0, and then for the second."""

    def choice(visit_id: int, label: str) -> Button:
        if first_id in (0, visit_id):
            chosen = 0 if first_id else visit_id
            return button(f"✓ {label}" if first_id else label, Action.COMPARE_MENU, subject.id, chosen, 0)
        return button(label, Action.COMPARE, subject.id, first_id, visit_id)

    choices = visit_choices(
        load_course(chat.session, subject.id, chat.zone), choice, page, Action.COMPARE_MENU, subject.id, first_id
    )
    chat.show(texts.CHOOSE_SECOND if first_id else texts.CHOOSE_FIRST, choices, about=subject)


@on_press(Action.COMPARE, Subject, Right.VIEW)
def compare(chat: Chat, subject: Subject, first_id: int, second_id: int) -> None:
    course = load_course(chat.session, subject.id, chat.zone)
    pair = [visit for visit in course.visits if visit.id in (first_id, second_id)]
    if len(pair) != 2:
        raise UnavailableError
    _compare(chat, subject, course, *pair)


def _compare(chat: Chat, subject: Subject, course: Course, earlier: Visit, later: Visit) -> None:
    chat.say(
        texts.comparison(course, earlier, later),
        [[button(labels.OTHER_VISITS, Action.COMPARE_MENU, subject.id, 0, 0)]],
        attachments.comparison(subject.id, earlier.id, later.id),
        about=subject,
    )
