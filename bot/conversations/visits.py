"""/new, /visits, and one visit as its owner or a clinician sees it."""

from collections.abc import Callable, Sequence

from bot import attachments
from bot.buttons import Action, Button, Keyboard, button, paged, rows
from bot.chat import Chat
from bot.conversations import history
from bot.routes import on_command, on_press
from bot.texts import clinic, labels, lines, results
from bot.texts import history as texts
from napsi_core.clinical import course
from napsi_core.records import reviews, sharing, visits
from napsi_core.records.access import Right
from napsi_core.records.courses import load_course, load_visit
from napsi_core.records.tables import Subject, Visit

_PAGE = 8
_MOST_BUTTONS = 40


@on_command("new", needs_consent=False)
def new_visit(chat: Chat) -> None:
    visits.new_visit(chat.open_current())
    chat.say(results.NEW_VISIT)


@on_command("visits", needs_consent=False)
def visits_command(chat: Chat) -> None:
    list_visits(chat, chat.open_current(), 0)


@on_press(Action.VISITS, Subject, Right.VIEW)
def list_visits(chat: Chat, subject: Subject, page: int) -> None:
    def opens(visit_id: int, label: str) -> Button:
        return button(label, Action.VISIT, visit_id, 0)

    choices = visit_choices(chat, subject, opens, page, Action.VISITS, subject.id)
    chat.show(texts.CHOOSE_VISIT if any(choices) else texts.NO_VISITS, choices)


def visit_choices(
    chat: Chat, subject: Subject, choice: Callable[[int, str], Button], page: int, action: Action, *numbers: int
) -> Keyboard:
    """A page of the subject's visits, newest first; `action` turns the page."""
    whole = load_course(chat.session, subject.id, chat.zone)
    shown, turns = paged(whole.visits[::-1], page, _PAGE, action, *numbers)
    named = ((visit, texts.visit_label(visit, is_baseline=visit is whole.baseline)) for visit in shown)
    return [*([choice(int(visit.id), label)] for visit, label in named), turns]


@on_press(Action.VISIT, Visit, Right.VIEW)
def show_visit(chat: Chat, visit: Visit, in_place: int) -> None:
    """Every nail enlarged. Whoever may review it sees their own draft, and the buttons to change and sign it."""
    signed = load_visit(chat.session, visit, chat.zone)
    shown, status, keyboard = signed, review_status(chat, visit, signed), []
    may_review = not chat.is_owner or visit.subject.code is not None
    if may_review:
        shown = reviews.with_draft(chat.session, visit, chat.account, chat.zone)
        corrections = len(reviews.corrections(chat.session, visit, chat.account))
        status = lines(status, clinic.draft_status(corrections, shown.note))
        keyboard += _review_buttons(visit, shown.listed, corrections)
    photos = visits.photos_of(chat.session, visit)[-_MOST_BUTTONS:]
    keyboard += rows((button(labels.photo(n), Action.PHOTO, photo.id, 0) for n, photo in enumerate(photos, 1)), 4)
    if chat.is_owner:
        keyboard.append(
            [
                button(labels.BASELINE, Action.BASELINE, visit.id),
                button(labels.SHARE_VISIT, Action.SHARE_VISIT, visit.id),
                button(labels.DELETE_VISIT, Action.DELETE_VISIT, visit.id, 0),
            ]
        )
    sheet = attachments.visit_sheet(visit.id, chat.account.id if may_review else None)
    (chat.show if in_place else chat.say)(texts.visit(shown, status), keyboard, sheet)


def _review_buttons(visit: Visit, nails: Sequence[course.Nail], corrections: int) -> list[list[Button]]:
    editors = (button(labels.nail_with_score(nail), Action.REVIEW_NAIL, int(nail.id)) for nail in nails[:_MOST_BUTTONS])
    sign = button(labels.SIGN if corrections else labels.ACCEPT_ALL, Action.SIGN, visit.id, visit.revision)
    return [*rows(editors, 2), [button(labels.NOTE, Action.ASK_NOTE, visit.id), sign]]


def review_status(chat: Chat, visit: Visit, signed: course.Visit) -> str:
    is_awaited = chat.is_owner and not visit.reviewed and sharing.viewers(chat.session, visit)
    return lines(texts.reviewed_by(signed), texts.AWAITS_REVIEW if is_awaited else "")


@on_press(Action.BASELINE, Visit)
def choose_baseline(chat: Chat, visit: Visit) -> None:
    visits.choose_baseline(chat.session, visit)
    chat.say(texts.baseline_set(visit.at.astimezone(chat.zone)))
    history.follow_with_trend(chat, visit.subject)


@on_press(Action.DELETE_VISIT, Visit)
def delete_visit(chat: Chat, visit: Visit, confirmed: int) -> None:
    subject = visit.subject
    if not confirmed:
        answers = [button(labels.DELETE, Action.DELETE_VISIT, visit.id, 1), button(labels.CANCEL, Action.CANCEL)]
        chat.say(texts.confirm_delete_visit(visit.at.astimezone(chat.zone)), [answers])
        return
    visits.delete_visit(chat.session, visit)
    chat.close(texts.VISIT_DELETED)
    history.follow_with_trend(chat, subject)
