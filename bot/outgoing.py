"""One message that the bot owes, as the outbox holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any, Self

from telegram.constants import MessageLimit

from bot.attachments import Attachment
from bot.buttons import Keyboard

_ROOM_FOR_APOLOGY = 100


class Edit(StrEnum):
    TEXT = auto()
    PICTURE = auto()


@dataclass(frozen=True)
class Outgoing:
    """Plain text, never markup, so whatever a user wrote stays text."""

    text: str
    buttons: Keyboard = ()
    has_file: bool = False  # Stored with the reply, or else made from `attachment` when it is sent.
    attachment: Attachment | None = None
    filename: str | None = None  # Makes the file a document.
    photo_ids: Sequence[int] = ()  # Photos that remember the messages of their pictures, to redraw them in place.
    reply_to: int | None = None
    protected: bool = False
    edit: Edit | None = None
    edit_id: int | None = None

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> Self:
        attachment, edit = body["attachment"], body["edit"]
        return replace(cls(**body), attachment=attachment and Attachment(*attachment), edit=edit and Edit(edit))


def fits_caption(text: str) -> bool:
    return _length(text) <= MessageLimit.CAPTION_LENGTH


def split(text: str) -> list[str]:
    """Pieces that each fit a message, broken between lines."""
    pieces = [""]
    for line in text.splitlines(keepends=True):
        if _length(pieces[-1] + line) > MessageLimit.MAX_TEXT_LENGTH - _ROOM_FOR_APOLOGY:
            pieces.append("")
        pieces[-1] += line
    return [piece.strip() for piece in pieces if piece.strip()]


def _length(text: str) -> int:
    """In UTF-16 units, the stricter of the two ways in which Telegram counts."""
    return len(text.encode("utf-16-le", "replace")) // 2
