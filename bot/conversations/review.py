"""Correcting a visit's nails, and signing it off."""

from dataclasses import replace

from bot import attachments
from bot.buttons import Action, StaleButtonError, button, pick, rows
from bot.chat import Chat
from bot.conversations import history, visits
from bot.routes import on_press
from bot.texts import clinic as texts
from bot.texts import history as history_texts
from bot.texts import labels, paragraphs
from napsi_core.clinical import course
from napsi_core.clinical.score import NailScore, Quadrant
from napsi_core.records import reviews
from napsi_core.records.access import Right
from napsi_core.records.courses import load_visit
from napsi_core.records.tables import Nail, Visit

MAX_NOTE_LENGTH = 500
_PARTS = ("matrix", "bed")
_AS_DRAWN = (Quadrant.DISTAL_LEFT, Quadrant.DISTAL_RIGHT, Quadrant.PROXIMAL_LEFT, Quadrant.PROXIMAL_RIGHT)
_TOGGLES = [(part, quadrant) for row in (_AS_DRAWN[:2], _AS_DRAWN[2:]) for part in _PARTS for quadrant in row]


def _in_draft(chat: Chat, nail: Nail) -> tuple[Visit, tuple[course.Nail, ...], int]:
    """The nail's visit, that visit's nails as the draft has them, and the nail's place among those."""
    visit = nail.photo.visit
    nails = reviews.with_draft(chat.session, visit, chat.account, chat.zone).listed if visit else ()
    ids = [int(shown.id) for shown in nails]
    if visit is None or nail.id not in ids:
        raise StaleButtonError  # Dropped or retaken meanwhile.
    return visit, nails, ids.index(nail.id)


@on_press(Action.REVIEW_NAIL, Nail, Right.REVIEW)
def edit_nail(chat: Chat, nail: Nail) -> None:
    visit, nails, place = _in_draft(chat, nail)
    score = nails[place].score
    toggles = (
        button(labels.quadrant(part, at, at in getattr(score, part, ())), Action.TOGGLE, nail.id, index)
        for index, (part, at) in enumerate(_TOGGLES)
    )
    keyboard = [
        *rows(toggles, 4),
        [
            button(labels.PREVIOUS_NAIL, Action.REVIEW_NAIL, int(nails[place - 1].id)),
            button(labels.STRIKE if score else labels.UNSTRIKE, Action.STRIKE, nail.id, bool(score)),
            button(labels.NEXT_NAIL, Action.REVIEW_NAIL, int(nails[(place + 1) % len(nails)].id)),
        ],
        [button(labels.DONE, Action.VISIT, visit.id, 1)],
    ]
    picture = attachments.nail_in_review(nail.id, visit.id, chat.account.id)
    chat.show(texts.nail_in_review(nails[place]), keyboard, picture)


@on_press(Action.TOGGLE, Nail, Right.REVIEW)
def toggle(chat: Chat, nail: Nail, index: int) -> None:
    part, quadrant = pick(_TOGGLES, index)
    visit, nails, place = _in_draft(chat, nail)
    score = nails[place].score or NailScore.of()
    _correct(chat, visit, nail, replace(score, **{part: getattr(score, part) ^ {quadrant}}))


@on_press(Action.STRIKE, Nail, Right.REVIEW)
def strike(chat: Chat, nail: Nail, struck: int) -> None:
    visit, _, _ = _in_draft(chat, nail)
    _correct(chat, visit, nail, None if struck else NailScore.of())


def _correct(chat: Chat, visit: Visit, nail: Nail, score: NailScore | None) -> None:
    reviews.correct(chat.session, reviews.draft(chat.session, visit, chat.account), nail.id, score)
    edit_nail(chat, nail)


@on_press(Action.ASK_NOTE, Visit, Right.REVIEW)
def ask_note(chat: Chat, visit: Visit) -> None:
    chat.ask(texts.ASK_NOTE, Action.TYPED_NOTE, visit.id)


@on_press(Action.TYPED_NOTE, Visit, Right.REVIEW)
def typed_note(chat: Chat, visit: Visit) -> None:
    if len(chat.text) > MAX_NOTE_LENGTH:
        chat.ask(texts.note_too_long(MAX_NOTE_LENGTH), Action.TYPED_NOTE, visit.id)
        return
    reviews.draft(chat.session, visit, chat.account).note = chat.text.strip()
    visits.show_visit(chat, visit, in_place=0)


@on_press(Action.SIGN, Visit, Right.REVIEW)
def sign(chat: Chat, visit: Visit, revision: int) -> None:
    """Nobody signs for a nail that came in after they looked."""
    if revision != visit.revision and reviews.is_signed_by(chat.session, visit, chat.account):
        chat.say(texts.SIGNED_ALREADY)
        return
    if revision != visit.revision:
        chat.say(texts.REVIEW_OUTDATED)
        visits.show_visit(chat, visit, in_place=0)
        return
    reviews.sign(chat.session, visit, chat.account)
    signed = load_visit(chat.session, visit, chat.zone)
    text, sheet = (
        history_texts.visit(signed, history_texts.reviewed_by(signed)),
        attachments.visit_sheet(visit.id, None),
    )
    chat.show(paragraphs(texts.SIGNED, text), [[button(labels.REVIEW_AGAIN, Action.VISIT, visit.id, 1)]], sheet)
    if not chat.is_owner:
        owner = chat.to(visit.subject.owner, visit.subject)
        owner.say(text, picture=sheet)
        history.follow_with_trend(owner, visit.subject)
