"""Backup and restore of SQLite records. PostgreSQL has `pg_dump` and `pg_restore` for this."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from napsi_core.records.database import Database, database_url
from napsi_core.records.tables import KeyCheck
from napsi_core.runtime.settings import Settings, StartupError


def back_up(settings: Settings, target: Path) -> None:
    """Copy the records as they stand at one moment, while the bot runs. The key stays out of it."""
    source = _sqlite_file(settings)
    if not source.is_file():
        raise StartupError(f"There are no records at {source}. Run this where the bot runs, or set NAPSI_DATA_DIR.")
    if target.exists():
        raise StartupError(f"{target} exists. Choose a new name.")
    with _checked_copy(source, target):
        pass


def restore(settings: Settings, backup: Path) -> None:
    """Put a backup in place, once it is known to be whole and to open with this key."""
    target = _sqlite_file(settings)
    # SQLite would replay an old write-ahead log into the restored file.
    if present := [name for end in ("", "-wal", "-shm") if target.with_name(name := target.name + end).exists()]:
        raise StartupError(f"{target.parent} holds records. Stop the bot and move away: {', '.join(present)}")
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _checked_copy(backup, target) as copy:
        Database.open(settings.model_copy(update={"database_url": f"sqlite:///{copy}"})).close()


@contextmanager
def _checked_copy(source: Path, target: Path) -> Iterator[Path]:
    """Give a private copy, which gets the target's name only if nothing goes wrong."""
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            copy = Path(folder) / "copy"
            copy.touch(mode=0o600)
            with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=rw", uri=True)) as records:
                records.execute(f"SELECT 1 FROM {KeyCheck.__tablename__}")
                records.execute("VACUUM INTO ?", [str(copy)])  # This reads every page, and so fails on a damaged one.
            yield copy
            copy.rename(target)
    except sqlite3.Error as error:
        raise StartupError(f"{source} can't be copied as NAPSI records: {error}.") from None
    except OSError as error:
        raise StartupError(f"{target} can't be written: {error.strerror}.") from None


def _sqlite_file(settings: Settings) -> Path:
    url = database_url(settings)
    if url.drivername != "sqlite":
        raise StartupError("These records are in PostgreSQL: use pg_dump and pg_restore, as docs/operating.md shows.")
    return Path(str(url.database))
