"""What a release stored must open whole in every later one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.outgoing import Outgoing
from napsi_core import records
from napsi_core.records import access
from napsi_core.records.courses import load_course
from napsi_core.records.photos import load_crop
from napsi_core.records.tables import Account, Base, Reply
from tests.napsi_core.records.factories import open_database
from tests.napsi_core.records.keep_release import RELEASED

MIGRATIONS = Path(records.__file__).parent / "migrations" / "versions"


@pytest.mark.parametrize("revision", sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("*.py")))
def test_a_released_database_opens_whole(revision, tmp_path):
    file = shutil.copy(RELEASED / f"{revision}.sqlite3", tmp_path)
    with closing(sqlite3.connect(file)) as old:
        tables = {name for (name,) in old.execute("SELECT name FROM sqlite_master")} & set(Base.metadata.tables)
        counts = {name: old.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables}

    with closing(open_database(f"sqlite:///{file}")) as db, db.reading() as session:
        assert {name: len(session.execute(select(Base.metadata.tables[name])).all()) for name in tables} == counts
        clinician = next(account for account in session.scalars(select(Account)) if account.name == "Clinician")
        shared, coded = access.worklist(session, clinician)
        assert (shared.subject.owner.name, shared.warning, coded.subject.code) == ("Patient", True, "A1")

        course = load_course(session, shared.subject.id)
        assert [str(visit.total) for visit in course.visits] == ["16/32, 4 of 10 nails", "6/40, 5 of 10 nails"]
        assert ([entry.name for entry in course.treatments], course.latest.note) == (["Крем"], "Better")
        assert {load_crop(session, int(nail.id)).size for nail in course.latest.nails} == {(32, 40)}
        assert "Reviewed by" in Outgoing.from_json(session.scalars(select(Reply.body).order_by(Reply.id)).first()).text
