"""A kept release's database and chats, put back under today's service."""

import csv
import io
import json
import shutil
from datetime import UTC, datetime

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, NullPool, create_engine, func, insert, select, text, update

from napsi_cli.local_chat.standin import files
from napsi_cli.local_chat.standin.messages import Button, Message
from napsi_cli.local_chat.standin.telegram import BOT
from napsi_core.records.database import database_url
from tests.support.photos import drawn_jpeg
from tests.support.waiting import wait_until
from tests.upgrade.kept import CHATS, HERE, RECORDS

GROUP = -7_000_000_001  # The chat to which `keep.py` leaves a reply unsent.
DEADLINES = {
    "accounts": ("awaiting_until", "choice_until", "remind_at", "seen_at"),
    "grants": ("expires_at",),
    "photos": ("discard_at",),
}
UNFINISHED = (
    "jobs",
    "events",
    "outbox",
    "inbox WHERE NOT handled",
    "photos WHERE state IN ('DOWNLOADING', 'QUEUED', 'SCORED')",
    "photos WHERE model IN ('0.1', '0.2')",
)


class Clinic:
    def __init__(self, service, revision):
        self.service, self.folder = service, HERE / revision
        self._engine = create_engine(database_url(service.settings), poolclass=NullPool)
        self._restore_records(revision)
        chats = json.loads((self.folder / CHATS).read_text(encoding="utf-8"))
        self.people = {name: service.person(name, id=chat["id"]) for name, chat in chats.items()}
        service.telegram.do(service.telegram.state.open_chat, GROUP, "Group")
        self.kept_messages, self.kept_nails = {}, {}
        for name, chat in chats.items():
            service.telegram.do(self._restore_chat, chat)
            self.kept_messages[name] = self.people[name].drain(0)
            self.kept_nails[name] = by_nail("\n".join(chat["nails.csv"]).encode())

    def __getitem__(self, name):
        return self.people[name]

    def is_busy(self):
        """In one query, or work that moves from one table to another could slip through."""
        anything = " OR ".join(f"EXISTS (SELECT 1 FROM {rows})" for rows in UNFINISHED)
        with self._engine.connect() as connection:
            return connection.scalar(text(f"SELECT {anything}"))

    def settle(self):
        wait_until(lambda: not self.is_busy(), "all work to be done")

    def press_old(self, name, label, data):
        """Press the newest kept button with this label and data. Gives all that the person gets for it."""
        person = self[name]
        message, button = next(
            (message, button)
            for message in reversed(self.kept_messages[name])
            for button in message.buttons
            if label in button.label and button.data == data
        )
        person.drain(0)
        person.forge(button.data, message)  # The bot answers a press only once it is in the inbox.
        self.settle()
        return person.drain(0)

    def nails(self, name):
        table = self[name].ask("/export", document=True).document
        self.settle()
        return by_nail(table)

    def _restore_records(self, revision):
        copy = self.service.settings.sqlite_file
        copy.parent.mkdir()
        shutil.copy(self.folder / RECORDS, copy)
        with create_engine(f"sqlite:///{copy}", poolclass=NullPool).begin() as kept:
            _put_off_deadlines(kept)
            if self._engine.name == "postgresql":
                with self._engine.begin() as target:
                    _copy_rows(kept, target, revision)

    def _restore_chat(self, kept):
        telegram, picture = self.service.telegram.state, drawn_jpeg(640)
        for message in kept["messages"]:
            attachment = files.uploaded_photo(picture) if message["photo"] else None
            keyboard = tuple((Button(*button),) for button in message["buttons"].items())
            telegram.publish(
                Message(message["id"], telegram.chats[kept["id"]], BOT, message["text"], attachment, keyboard)
            )
        if kept["last_file"]:
            telegram.files[kept["last_file"]] = files.File(picture, id=kept["last_file"])


def by_nail(table):
    return {row["nail"]: row for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))}


def _schema(connection):
    (schema := MetaData()).reflect(connection)
    return schema


def _put_off_deadlines(connection):
    """So that links and questions have as long to live as when the release stopped."""
    tables = _schema(connection).tables
    stopped = connection.scalar(select(func.max(tables["inbox"].c.received_at)))
    since = datetime.now(UTC) - stopped.replace(tzinfo=UTC)
    for name, columns in DEADLINES.items():
        table = tables[name]
        for row in connection.execute(select(table)).mappings().all():
            later = {column: row[column] and row[column] + since for column in columns}
            connection.execute(update(table).where(table.c.id == row["id"]).values(later))


def _copy_rows(source, target, revision):
    """Into PostgreSQL, under the schema that the release would have made there. Encrypted values stay as they are."""
    config = Config(attributes={"connection": target})
    config.set_main_option("script_location", "napsi_core.records:migrations")
    command.upgrade(config, revision)
    kept = _schema(source).tables
    for table in _schema(target).sorted_tables:
        if "id" in table.c:
            for row in source.execute(select(kept[table.name])).mappings():
                target.execute(insert(table), {column: value for column, value in row.items() if value is not None})
    for name, last_id in source.execute(text("SELECT name, seq FROM sqlite_sequence")):
        target.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), last_id)))
