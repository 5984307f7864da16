"""Correcting a visit's nails, signing it off, and dismissing a warning."""

from dataclasses import replace

from bot import attachments
from bot.buttons import Action, button, pick, rows
from bot.chat import Chat
from bot.conversations import history, visits
from bot.routes import on_press
from bot.texts import clinic as texts
from bot.texts import labels, paragraphs
from napsi_core.actions import reviewing
from napsi_core.actions.access import Right, UnavailableError
from napsi_core.clinical import visits as plain
from napsi_core.clinical.score import NailScore, Quadrant
from napsi_core.records import reviews
from napsi_core.records.courses import photo_nails
from napsi_core.records.tables import Nail, Visit

_AS_DRAWN = ((Quadrant.DISTAL_LEFT, Quadrant.DISTAL_RIGHT), (Quadrant.PROXIMAL_LEFT, Quadrant.PROXIMAL_RIGHT))
_TOGGLES = [(part, quadrant) for row in _AS_DRAWN for part in ("matrix", "bed") for quadrant in row]


def _visit_of(nail: Nail) -> Visit:
    if nail.photo.visit is None:
        raise UnavailableError
    return nail.photo.visit


def _from_here(chat: Chat, nail: Nail) -> tuple[plain.Nail, ...]:
    """The visit's nails as the draft has them, beginning with this one."""
    nails = reviews.with_draft(chat.session, _visit_of(nail), chat.account, chat.zone).listed
    for place, shown in enumerate(nails):
        if shown.id == nail.id:
            return nails[place:] + nails[:place]
    raise UnavailableError  # Dropped or retaken meanwhile.


@on_press(Action.REVIEW_NAIL, Nail, Right.REVIEW)
def edit_nail(chat: Chat, nail: Nail) -> None:
    visit, nails = _visit_of(nail), _from_here(chat, nail)
    score = nails[0].score
    marks = (
        labels.quadrant(at, is_matrix=part == "matrix", is_marked=at in getattr(score, part, ()))
        for part, at in _TOGGLES
    )
    keyboard = [
        *rows((button(label, Action.TOGGLE, nail.id, index) for index, label in enumerate(marks)), 4),
        [
            button(labels.PREVIOUS_NAIL, Action.REVIEW_NAIL, nails[-1].id),
            button(labels.STRIKE if score else labels.UNSTRIKE, Action.STRIKE, nail.id, bool(score)),
            button(labels.NEXT_NAIL, Action.REVIEW_NAIL, nails[1 % len(nails)].id),
        ],
        [button(labels.DONE, Action.VISIT, visit.id, True)],
    ]
    picture = attachments.nail_in_review(nail.id, visit.id, chat.account.id)
    chat.show(texts.nail_in_review(nails[0]), keyboard, picture, about=visit.subject)


@on_press(Action.TOGGLE, Nail, Right.REVIEW)
def toggle(chat: Chat, nail: Nail, index: int) -> None:
    part, quadrant = pick(_TOGGLES, index)
    score = _from_here(chat, nail)[0].score or NailScore.of()
    reviewing.correct(chat, nail, replace(score, **{part: getattr(score, part) ^ {quadrant}}))
    edit_nail(chat, nail)


@on_press(Action.STRIKE, Nail, Right.REVIEW)
def strike(chat: Chat, nail: Nail, struck: bool) -> None:
    reviewing.correct(chat, nail, None if struck else NailScore.of())
    edit_nail(chat, nail)


@on_press(Action.ASK_NOTE, Visit, Right.REVIEW)
def ask_note(chat: Chat, visit: Visit) -> None:
    chat.ask(texts.ASK_NOTE, Action.TYPED_NOTE, visit.id, about=visit.subject)


@on_press(Action.TYPED_NOTE, Visit, Right.REVIEW)
def typed_note(chat: Chat, visit: Visit) -> None:
    if len(chat.text) > reviewing.MAX_NOTE_LENGTH:
        chat.ask(texts.note_too_long(reviewing.MAX_NOTE_LENGTH), Action.TYPED_NOTE, visit.id, about=visit.subject)
        return
    reviewing.write_note(chat, visit, chat.text.strip())
    visits.show_visit(chat, visit, in_place=False)


@on_press(Action.SIGN, Visit, Right.REVIEW)
def sign(chat: Chat, visit: Visit, revision: int) -> None:
    match reviewing.sign(chat, visit, revision):
        case reviewing.Signing.SIGNED:
            again = [[button(labels.REVIEW_AGAIN, Action.VISIT, visit.id, True)]]
            text = paragraphs(texts.SIGNED, history.signed_visit(chat, visit))
            chat.show(text, again, attachments.visit_sheet(visit.id, None), about=visit.subject)
        case reviewing.Signing.SIGNED_ALREADY:
            chat.say(texts.SIGNED_ALREADY, about=visit.subject)
        case reviewing.Signing.OUTDATED:
            chat.say(texts.REVIEW_OUTDATED, about=visit.subject)
            visits.show_visit(chat, visit, in_place=False)


@on_press(Action.DISMISS, Nail, Right.REVIEW)
def dismiss(chat: Chat, nail: Nail, confirmed: bool) -> None:
    """Asked under the photo that raised the warning, which may not be the one that counts."""
    visit = _visit_of(nail)
    (shown,) = (it for it in photo_nails(chat.session, nail.photo, with_dropped=True) if it.id == nail.id)
    if shown.warned and not confirmed:
        answers = [
            button(labels.BACK, Action.VISIT, visit.id, True),
            button(labels.YES_DISMISS, Action.DISMISS, nail.id, True),
        ]
        question = texts.confirm_dismissal(shown, visit.day)
        chat.show(question, [answers], attachments.annotated(nail.photo_id), about=visit.subject)
        return
    reviewing.dismiss_warning(chat, nail)
    visits.present(chat, visit, in_place=True, preface=texts.DISMISSED)
