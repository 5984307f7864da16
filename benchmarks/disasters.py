"""What the fault run does to a running `napsi run`. Each disaster lasts for as long as its `with` block."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Protocol

import psutil
from sqlalchemy import select

from napsi_core.records.columns import utc_now
from napsi_core.records.database import Database
from napsi_core.records.tables import Job, JobKind
from tests.support.postgres import Postgres
from tests.support.service import Part
from tests.support.waiting import wait_until

DATABASE_AWAY_SECONDS = 15  # Longer than a lease, and than SQLite waits for a lock.


class Disaster(Protocol):
    __name__: str

    def __call__(self, system: "System") -> AbstractContextManager[None]: ...


@dataclass
class System:
    run: Part
    db: Database
    postgres: Postgres | None
    takeover_seconds: list[float] = field(default_factory=list)

    def leased(self) -> set[tuple[int, int]]:
        """The photos' jobs that a worker holds, each with the number of its attempt."""
        with self.db.reading() as session:
            held = select(Job.id, Job.attempts).where(Job.kind == JobKind.SCORE, Job.leased_until > utc_now())
            return {(job, attempt) for job, attempt in session.execute(held)}

    def wait_for_work(self) -> None:
        wait_until(self.leased, "a worker to take a photo", every=0.01)

    def attempts(self) -> set[tuple[int, int]]:
        with self.db.reading() as session:
            return {(job, attempt) for job, attempt in session.execute(select(Job.id, Job.attempts))}


@contextmanager
def bot_killed(system: System) -> Iterator[None]:
    system.wait_for_work()
    _kill(system.run.children("bot"))
    yield


@contextmanager
def workers_killed_mid_job(system: System) -> Iterator[None]:
    workers = system.run.children("worker")

    def kill_if_busy() -> set[tuple[int, int]]:
        for worker in workers:
            worker.suspend()  # So that a job can't end between the look and the kill.
        if held := system.leased():
            _kill(workers)
        else:
            for worker in workers:
                worker.resume()
        return held

    orphaned = wait_until(kill_if_busy, "a worker to take a photo", every=0.01)
    killed_at = time.monotonic()
    yield
    wait_until(lambda: not orphaned & system.attempts(), "a dead worker's job to be taken up", every=0.2)
    system.takeover_seconds.append(time.monotonic() - killed_at)


@contextmanager
def everything_killed(system: System) -> Iterator[None]:
    system.wait_for_work()
    children = system.run.children()
    _kill(children)
    system.run.kill()
    yield
    system.run.start()


@contextmanager
def redis_emptied(system: System) -> Iterator[None]:
    system.wait_for_work()
    _kill(system.run.children("redis-server"))
    yield


@contextmanager
def database_away(system: System) -> Iterator[None]:
    """PostgreSQL crashes and recovers. SQLite has no server to lose, so another program keeps it locked."""
    system.wait_for_work()
    if system.postgres:
        system.postgres.stop()
        yield
        time.sleep(DATABASE_AWAY_SECONDS)
        system.postgres.start()
    else:
        with closing(sqlite3.connect(str(system.db.engine.url.database), timeout=60)) as rival:
            rival.execute("BEGIN EXCLUSIVE")
            yield
            time.sleep(DATABASE_AWAY_SECONDS)


DISASTERS: list[Disaster] = [bot_killed, workers_killed_mid_job, everything_killed, redis_emptied, database_away]


def _kill(processes: list[psutil.Process]) -> None:
    assert processes, "There was nothing to kill."
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
