"""Sends photos to `napsi run` while its parts are killed and Telegram misbehaves, and counts what became of each.

The seed fixes who sends what, and the order of the disasters; where exactly each strikes depends on timing.
"""

import math
import random
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy import func, select

from benchmarks.disasters import DISASTERS, Disaster, System
from napsi_cli.local_chat.standin.faults import Fault, Faults
from napsi_core.records.database import Database
from napsi_core.records.health import health
from napsi_core.records.tables import Job, ModelReading, Nail, Photo, PhotoState
from tests.support.driver import Message, Person
from tests.support.photos import drawn_jpeg, variant
from tests.support.postgres import Postgres
from tests.support.service import Service
from tests.support.standin import StandIn
from tests.support.waiting import holds_within

PHOTO_SIDE = 640
ALBUM_SIZE = 3
SHARE_THAT_BLOCKS = 0.05
ROUND_SECONDS = 240
TIME_OUT_SECONDS = 45  # Longer than the bot waits for an answer.
NAME, CAPTION = "Fault Runner", "a private caption"
CHANCE_PER_CALL = {
    Fault.RATE_LIMIT: 0.02,
    Fault.SERVER_ERROR: 0.03,
    Fault.HANG: 0.01,
    Fault.HANG_AFTER: 0.01,
    Fault.EXPIRED_LINK: 0.05,
    Fault.DUPLICATE_UPDATE: 0.2,
}


@dataclass
class Sending:
    """A photo, a file or an album from one person."""

    person: Person
    photos: list[bytes]
    as_files: bool
    then_blocks: bool = False
    messages: list[Message] = field(default_factory=list)

    def send(self) -> None:
        self.messages = self.person.send_album(self.photos, CAPTION, as_files=self.as_files)
        if self.then_blocks:
            self.person.block()

    @property
    def replies(self) -> list[Message]:
        ids = {message.id for message in self.messages}
        return [message for message in self.person.messages if message.reply_to in ids]

    @property
    def is_answered(self) -> bool:
        return self.then_blocks or bool(self.replies)


@dataclass(frozen=True)
class Outcome:
    sent: int
    scored: int
    told_of_a_failure: int
    lost: int
    stored_twice: int
    blocked_the_bot: int
    answered_twice: int  # Unavoidable where Telegram took a reply and its receipt was lost.
    slowest_takeover_seconds: float
    secrets_in_the_log: int
    processes_left: int
    disasters: dict[str, int]
    telegram_faults: dict[str, int]

    @property
    def is_clean(self) -> bool:
        faults = (self.lost, self.stored_twice, self.secrets_in_the_log, self.processes_left)
        return not any(faults) and self.slowest_takeover_seconds <= 30


def fault_run(
    service: Service, photos: int, people: int, repeats: int, seed: int, postgres: Postgres | None = None
) -> Outcome:
    """Each kind of disaster strikes `repeats` times, each time in the middle of its own share of the photos."""
    dice = random.Random(seed)
    run = service.part("run", ready=["Bot ready", "Worker ready"], REDIS_URL="", NAPSI_WORKERS=2)
    run.start()
    senders = [service.person(NAME).agree() for _ in range(people)]
    sendings = _plan(senders, photos, dice)
    disasters = dice.sample(DISASTERS * repeats, len(DISASTERS) * repeats)
    bounds = [len(sendings) * share // len(disasters) for share in range(len(disasters) + 1)]
    rounds = [sendings[start:end] for start, end in pairwise(bounds)]
    _choose_blockers(rounds, math.ceil(people * SHARE_THAT_BLOCKS), dice)
    service.telegram.faults.random.seed(seed)
    _spoil(service.telegram.faults, time_outs=repeats - 1)
    with closing(Database.open(service.settings)) as db:
        system = System(run, db, postgres)
        for disaster, share in zip(disasters, rounds, strict=True):
            _play(system, disaster, share)
        holds_within(ROUND_SECONDS, lambda: _is_idle(db), every=0.5)
        children = run.children()
        assert run.stop() == 0 and "was killed" not in run.log, run.log[-3000:]
        secrets = (service.telegram.token.partition(":")[2], NAME, CAPTION)
        return Outcome(
            **fates(db, sendings),
            blocked_the_bot=sum(sending.then_blocks for sending in sendings),
            answered_twice=sum(_repeats(sending.replies) for sending in sendings),
            slowest_takeover_seconds=round(max(system.takeover_seconds), 1),
            secrets_in_the_log=sum(map(run.log.count, secrets)),
            processes_left=sum(child.is_running() for child in children),
            disasters=dict(Counter(disaster.__name__ for disaster in disasters)),
            telegram_faults={str(fault): count for fault, count in service.telegram.faults.fired.items()},
        )


def _plan(people: list[Person], photos: int, dice: random.Random) -> list[Sending]:
    hand = drawn_jpeg(PHOTO_SIDE)
    sendings = []
    for index, person in enumerate(people):
        own = [variant(hand, number) for number in range(index, photos, len(people))]
        while own:
            size = ALBUM_SIZE if dice.random() < 0.1 else 1
            sendings.append(Sending(person, own[:size], as_files=dice.random() < 0.3))
            own = own[size:]
    dice.shuffle(sendings)
    return sendings


def _choose_blockers(rounds: list[list[Sending]], count: int, dice: random.Random) -> None:
    """They block the bot on their last sending, when no other is under way: every other reply must still arrive."""
    last_share = {sending.person: share for share in rounds for sending in share}
    closing_sendings = [[it for it in share if it.person is person] for person, share in last_share.items()]
    alone = [sendings[0] for sendings in closing_sendings if len(sendings) == 1]
    for sending in dice.sample(alone, min(count, len(alone))):
        sending.then_blocks = True


def _spoil(faults: Faults, time_outs: int) -> None:
    for fault, chance in CHANCE_PER_CALL.items():
        faults.add(fault, times=None, chance=chance)
    # So that even a short run meets each fault.
    for fault in Fault:
        faults.add(fault, "sendPhoto")
    if time_outs:
        for method in ("getUpdates", "getFile", "download", "sendPhoto"):
            for fault in (Fault.HANG, Fault.HANG_AFTER):
                faults.add(fault, method, times=1, chance=0.02, seconds=TIME_OUT_SECONDS)


def _play(system: System, disaster: Disaster, sendings: list[Sending]) -> None:
    before = len(sendings) * 2 // 3
    for sending in sendings[:before]:
        sending.send()
    with disaster(system):
        for sending in sendings[before:]:
            sending.send()
    holds_within(ROUND_SECONDS, lambda: all(sending.is_answered for sending in sendings), every=0.2)


def _is_idle(db: Database) -> bool:
    with db.reading() as session:
        state = health(session)
        return not (state.waiting or state.replies_owed or session.scalar(select(func.count(Job.id))))


def fates(db: Database, sendings: list[Sending]) -> dict[str, int]:
    """A photo is lost unless the records hold its scores or its problem, and its sender was answered."""
    with db.reading() as session:
        photos = session.scalars(select(Photo)).all()
        score_counts = select(Nail.photo_id, func.count()).join(ModelReading).group_by(Nail.id, Nail.photo_id)
        scores = session.execute(score_counts).all()
    with_scores = {photo_id for photo_id, _ in scores}
    scored = {
        photo.message_id
        for photo in photos
        if photo.state is PhotoState.DONE and photo.visit_id and photo.id in with_scores
    }
    failed = {photo.message_id for photo in photos if photo.state is PhotoState.FAILED}
    sent = sum(len(sending.photos) for sending in sendings)
    answered = {message.id for sending in sendings if sending.is_answered for message in sending.messages}
    states = {photo.message_id: photo.state for photo in photos}
    for sending in sendings:
        for lost in {message.id for message in sending.messages} - (answered & (scored | failed)):
            print(f"Lost: message {lost} of {sending.person.id}, {states.get(lost)}, answered: {sending.is_answered}")
    extra_rows = len(photos) - len({photo.message_id for photo in photos})
    return {
        "sent": sent,
        "scored": len(answered & scored),
        "told_of_a_failure": len(answered & failed),
        "lost": sent - len(answered & (scored | failed)),
        "stored_twice": extra_rows + len({photo_id for photo_id, count in scores if count > 1}),
    }


def _repeats(replies: list[Message]) -> bool:
    return len({(reply.text, reply.photo) for reply in replies}) < len(replies)


def main(
    photos: int = 1000,
    people: int = 100,
    repeats: Annotated[int, typer.Option(min=1, help="How often each kind of disaster strikes.")] = 4,
    seed: int = 1,
    postgresql: Annotated[bool, typer.Option(help="Keep the records in a throwaway PostgreSQL.")] = False,
) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(Postgres()) if postgresql else None
        telegram = StandIn(rate_limits=True, keep_calls=False)
        service = stack.enter_context(Service(folder, postgres and postgres.new_database(), telegram=telegram))
        outcome = fault_run(service, photos, people, repeats, seed, postgres)
        if not outcome.is_clean:
            print(service.logs)
    for name, value in asdict(outcome).items():
        print(f"{name.replace('_', ' '):26}{value}")
    raise typer.Exit(0 if outcome.is_clean else 1)


if __name__ == "__main__":
    typer.run(main)
