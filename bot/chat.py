"""One person's side of a conversation, for the length of one transaction."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Self, TypeVar

from sqlalchemy.orm import Session
from telegram.constants import MediaGroupLimit

from bot.attachments import Attachment
from bot.buttons import Action, Keyboard, button, encode
from bot.incoming import Incoming
from bot.outgoing import Edit, Outgoing, fits_caption, split
from bot.texts import clinic, labels
from napsi_core.records import people
from napsi_core.records.access import AccessDeniedError, Record, Right, authorise
from napsi_core.records.columns import utc_now
from napsi_core.records.tables import Account, Job, JobKind, Picture, Reply, Subject
from napsi_core.runtime.settings import Settings

R = TypeVar("R", bound=Record)
_QUESTION_LASTS = timedelta(minutes=30)


@dataclass(frozen=True)
class Context:
    settings: Settings
    username: str

    def admits(self, telegram_id: int) -> bool:
        return not self.settings.allowed_users or telegram_id in self.settings.allowed_users

    def link(self, payload: str) -> str:
        return f"https://t.me/{self.username}?start={payload}"


@dataclass
class Chat:
    session: Session
    context: Context
    account: Account
    incoming: Incoming | None = None
    text: str = ""  # What was typed, without the command.
    about: Subject | None = None  # Replies are headed with this record's name, and are dropped when access to it ends.
    now: datetime = field(default_factory=utc_now)

    @property
    def zone(self) -> tzinfo:
        return self.context.settings.time_zone

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    @property
    def sent_at(self) -> datetime:
        """Long before `now` if the bot was down. Telegram gives no time for a press."""
        return (
            datetime.fromtimestamp(self.incoming.sent_at, UTC) if self.incoming and self.incoming.sent_at else self.now
        )

    @property
    def is_owner(self) -> bool:
        return self.about is None or self.about.owner_id == self.account.id

    @property
    def is_on_picture(self) -> bool:
        return bool(self.incoming and self.incoming.on_picture)

    @property
    def is_on_text(self) -> bool:
        return bool(self.incoming and self.incoming.press and not self.incoming.on_picture)

    def open(self, kind: type[R], record_id: int, right: Right) -> R:
        """The only way in which a conversation gets a record from an id."""
        record = self.session.get(kind, record_id)
        if record is None:
            raise AccessDeniedError
        self.about = authorise(self.session, self.account, right, record)
        return record

    def open_current(self) -> Subject:
        """The record that a command means: the chosen patient's, or else the person's own."""
        chosen = people.destination(self.session, self.account, self.now)
        return self.open(Subject, (chosen or people.own_subject(self.session, self.account)).id, Right.MANAGE)

    def to(self, account: Account, about: Subject | None = None) -> Self:
        return replace(self, account=account, incoming=None, text="", about=about)

    def say(
        self, text: str, buttons: Keyboard = (), picture: Attachment | None = None, *, reply_to: int | None = None
    ) -> None:
        self._send(Outgoing(self._headed(text), buttons, bool(picture), picture, reply_to=reply_to))

    def show(
        self, text: str, buttons: Keyboard = (), picture: Attachment | None = None, *, redraw: bool = True
    ) -> None:
        """Like `say`, but in place of the message whose button was pressed, if that is of the same kind."""
        message = Outgoing(self._headed(text), buttons, bool(picture), picture)
        fits = fits_caption(message.text) if picture else len(split(message.text)) == 1
        if self.incoming and fits and (self.is_on_picture if picture else self.is_on_text):
            message = replace(message, edit=Edit.PICTURE if picture else Edit.TEXT, edit_id=self.incoming.message_id)
            self._owe(message if redraw else replace(message, has_file=False, attachment=None))
        else:
            self._send(message)

    def close(self, text: str) -> None:
        """Put this in place of the pressed message's text, and take its buttons away."""
        assert self.incoming
        edit = Edit.PICTURE if self.is_on_picture else Edit.TEXT
        self._owe(Outgoing(self._headed(text), edit=edit, edit_id=self.incoming.message_id))

    def redraw(self, message_id: int, picture: Attachment) -> None:
        """Replace a picture that has no text."""
        self._owe(Outgoing("", has_file=True, attachment=picture, edit=Edit.PICTURE, edit_id=message_id))

    def listen(self, action: Action, *numbers: int) -> None:
        """The next plain text goes to the action. A photo, command or button ends the wait."""
        self.account.awaiting, self.account.awaiting_until = encode(action, *numbers), self.now + _QUESTION_LASTS

    def ask(self, question: str, action: Action, *numbers: int) -> None:
        self.listen(action, *numbers)
        self.say(question, [[button(labels.CANCEL, Action.CANCEL)]])

    def send_document(self, filename: str, document: Attachment, caption: str = "") -> None:
        self._owe(Outgoing(self._headed(caption), has_file=True, attachment=document, filename=filename))

    def send_drawn(self, text: str, buttons: Keyboard, pictures: Sequence[Picture], reply_to: int) -> None:
        """Send pictures that a worker has drawn already."""
        self._send(Outgoing(self._headed(text), buttons, bool(pictures), reply_to=reply_to), pictures)

    def order_picture(self, kind: JobKind, text: str, buttons: Keyboard = (), photo_id: int | None = None) -> None:
        """Have a worker draw the picture. Later messages don't wait for it."""
        reply = self._send(Outgoing(self._headed(text), buttons, has_file=True))
        reply.ready = False
        subject_id = self.about.id if self.about else None
        self.session.add(
            Job(kind=kind, account_id=self.account.id, photo_id=photo_id, subject_id=subject_id, reply_id=reply.id)
        )

    def _headed(self, text: str) -> str:
        """Someone who deals with several people's nails is always told whose these are."""
        if self.about is None or (self.is_owner and not people.has_patients(self.session, self.account)):
            return text
        return f"{clinic.heading(self.about, self.account.id)}\n{text}"

    def _send(self, message: Outgoing, pictures: Sequence[Picture] = ()) -> Reply:
        """As one message where Telegram allows, else the pictures and then the text. Returns the first."""
        if message.has_file and len(pictures) <= 1 and fits_caption(message.text):
            return self._owe(message, pictures)
        replies = []
        if message.has_file:
            size = MediaGroupLimit.MAX_MEDIA_LENGTH
            for start in range(0, len(pictures) or 1, size):
                group = pictures[start : start + size]
                photo_ids = [picture.photo_id for picture in group if picture.photo_id]
                replies.append(self._owe(replace(message, text="", buttons=(), photo_ids=photo_ids), group))
        *firsts, last = split(message.text)
        replies += [self._owe(Outgoing(text, reply_to=message.reply_to)) for text in firsts]
        replies.append(self._owe(Outgoing(last, message.buttons, reply_to=message.reply_to)))
        return replies[0]

    def _owe(self, message: Outgoing, pictures: Sequence[Picture] = ()) -> Reply:
        message = replace(message, buttons=[row for row in message.buttons if row])
        message = replace(message, protected=message.has_file and not message.filename and not self.is_owner)
        subject_id = self.about.id if self.about else None
        reply = Reply(
            chat_id=self.account.telegram_id, account_id=self.account.id, subject_id=subject_id, body=asdict(message)
        )
        self.session.add(reply)
        self.session.flush()
        for number, picture in enumerate(pictures):
            picture.photo_id, picture.reply_id, picture.number = None, reply.id, number
        return reply


def say_without_account(session: Session, chat_id: int, text: str) -> None:
    session.add(Reply(chat_id=chat_id, body=asdict(Outgoing(text))))
