"""Keeps a small database of the current schema. Run once for each release that brings a migration:

python -m tests.napsi_core.records.keep_release
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from napsi_core.clinical.score import NailState
from napsi_core.records import work
from tests.bot.world import World
from tests.napsi_core.records.factories import LEFT, open_database

RELEASED = Path(__file__).parent / "released"


def fill(world):
    with world.db.session() as session:
        work.register_model(session, "1", 0.7)
    patient, clinician = world.person("Patient"), world.person("Clinician")
    patient.photo([4, 4, 4, 4, NailState.BLURRED], LEFT, "1 Jan 2026")
    patient.photo([1] * 5, LEFT, "1 Jun 2026", pigment=True)
    patient.say("/treatment started Крем 1 Feb 2026")
    patient.say("/remind on")
    patient.share_with(clinician)
    for label in ("Review", "Left ring", "Matrix 1", "Done", "Add note"):
        clinician.press(label)
    clinician.say("Better")
    clinician.press("Sign off")
    clinician.say("/patient A1")
    clinician.photo([2])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with closing(open_database(f"sqlite:///{folder}/new.sqlite3")) as db:
            fill(World(db))
        with closing(sqlite3.connect(f"{folder}/new.sqlite3")) as source:
            (revision,) = source.execute("SELECT version_num FROM alembic_version").fetchone()
            source.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=512; VACUUM")
            source.execute("VACUUM INTO ?", [str(RELEASED / f"{revision}.sqlite3")])
