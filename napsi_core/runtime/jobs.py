"""All that bot and workers do with Redis and RQ. Redis carries job numbers and nothing else."""

import logging
import signal
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from types import FrameType
from typing import NamedTuple
from uuid import uuid4

import rq
from redis import Redis, RedisError
from redis.asyncio import Redis as AsyncRedis
from redis.client import Pipeline
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer
from rq.worker import BaseWorker, WorkerStatus

from napsi_core.runtime.settings import Settings, StartupError

log = logging.getLogger(__name__)

JOB_TIMEOUT_SECONDS = 120
SOCKET_TIMEOUT_SECONDS = 5
_JOB_FUNCTION = "worker.main.perform"
_JOB_DONE = "napsi:job-done"  # A channel on which workers wake the bot.
_BOT_ALIVE = "napsi:bot-alive"  # A key that expires when the bot stops.
_ALIVE_SECONDS = 30  # RQ goes on listing a worker that was killed, so one that is silent this long is dead.
_FAILURE_TTL_SECONDS = 3600
_RECONNECT_SECONDS = 1


class Queue(StrEnum):
    """By priority. Work that needs one certain model waits where only that model's workers look."""

    EXPLANATIONS = "napsi-explanations-{model}"
    PHOTOS = "napsi-photos"
    TRENDS = "napsi-trends"
    RESCORING = "napsi-rescoring-{model}"


class Ticket(NamedTuple):
    job_id: int
    attempts: int


def redis_url(settings: Settings) -> str:
    if not settings.redis_url:
        raise StartupError("Set REDIS_URL, or use `napsi run`, which starts a Redis of its own.")
    return settings.redis_url


def connect(settings: Settings, timeout_seconds: float = SOCKET_TIMEOUT_SECONDS) -> Redis:
    try:
        return Redis.from_url(
            redis_url(settings), socket_timeout=timeout_seconds, socket_connect_timeout=SOCKET_TIMEOUT_SECONDS
        )
    except ValueError:
        raise StartupError("REDIS_URL must look like redis://host:6379/0 or unix:///path/redis.sock.") from None


def enqueue(redis: Redis, queue: Queue, model: str, ticket: Ticket) -> None:
    _open(redis, queue, model).enqueue(
        _JOB_FUNCTION,
        ticket.job_id,
        job_id=f"{ticket.job_id}-{ticket.attempts}-{uuid4().hex}",
        job_timeout=JOB_TIMEOUT_SECONDS,
        result_ttl=0,
        failure_ttl=_FAILURE_TTL_SECONDS,
        at_front=ticket.attempts > 0,  # Its worker died: it has waited its turn already.
    )


def queued(redis: Redis, model: str) -> set[Ticket]:
    """What a worker with this model would find."""
    names = (name.split("-") for queue in Queue for name in _open(redis, queue, model).get_job_ids())
    return {Ticket(int(job_id), int(attempts)) for job_id, attempts, _ in names}


def queue_depth(redis: Redis) -> int:
    return len(set[Ticket]().union(*(queued(redis, model) for model in running_models(redis) or {""})))


def announce_done(redis: Redis, job_id: int) -> None:
    with suppress(RedisError):
        redis.publish(_JOB_DONE, job_id)


async def jobs_done(settings: Settings) -> AsyncIterator[None]:
    """Yields whenever a worker has finished a job, until Redis fails."""
    async with AsyncRedis.from_url(redis_url(settings)) as redis, redis.pubsub() as channel:
        await channel.subscribe(_JOB_DONE)
        while True:
            if await channel.get_message(timeout=_ALIVE_SECONDS):
                yield


def note_bot_alive(redis: Redis) -> None:
    redis.set(_BOT_ALIVE, 1, ex=_ALIVE_SECONDS)


def bot_is_alive(redis: Redis) -> bool:
    return bool(redis.exists(_BOT_ALIVE))


def worker_hosts(redis: Redis) -> list[str]:
    """The host of each live worker."""
    return [worker.hostname or "" for worker in _live_workers(redis)]


def running_models(redis: Redis) -> set[str]:
    prefix = Queue.RESCORING.format(model="")
    names = (name for worker in _live_workers(redis) for name in worker.queue_names())
    return {name.removeprefix(prefix) for name in names if name.startswith(prefix)}


def _live_workers(redis: Redis) -> list[BaseWorker]:
    since = datetime.now(UTC) - timedelta(seconds=_ALIVE_SECONDS)
    workers = rq.Worker.all(queue=_open(redis, Queue.PHOTOS, ""), serializer=JSONSerializer)
    return [worker for worker in workers if worker.last_heartbeat and worker.last_heartbeat > since]


def _open(redis: Redis, queue: Queue, model: str) -> rq.Queue:
    return rq.Queue(queue.format(model=model), connection=redis, serializer=JSONSerializer)


class Shift:
    """A worker process's life: from its making, SIGINT and SIGTERM end it as soon as the job in hand is done."""

    def __init__(self) -> None:
        self.is_over = False
        self._watch_signals()

    def work(self, settings: Settings, model: str) -> None:
        """Take jobs, and wait for Redis whenever it is away."""
        while not self.is_over:
            with connect(settings, timeout_seconds=_ALIVE_SECONDS) as redis:
                try:
                    queues = [_open(redis, queue, model) for queue in Queue]
                    worker = _Worker(queues, connection=redis, serializer=JSONSerializer, worker_ttl=_ALIVE_SECONDS)
                    worker.shift, worker.max_connection_wait_time = self, _RECONNECT_SECONDS
                    worker.work(logging_level="WARNING")
                except RedisError as error:
                    log.warning("Redis is away (%s)", error)
            self._watch_signals()  # RQ had put handlers of its own in place.
            if not self.is_over:
                time.sleep(_RECONNECT_SECONDS)

    def _watch_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "is_over", True))


class _Worker(rq.SimpleWorker):
    shift: Shift

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        self.shift.is_over = True
        super().request_stop(signum, frame)  # type: ignore[no-untyped-call]

    def subscribe(self) -> None:
        """Workers are sent no commands, and stopping RQ's thread that listens for them can hang."""

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        if self.shift.is_over and self.get_state() == WorkerStatus.IDLE:
            raise StopRequested  # The signal came before RQ was listening for it.
        # A Redis that restarted empty has forgotten this worker, and RQ never registers twice.
        if pipeline is None and not self.connection.exists(self.key):
            self.register_birth()  # type: ignore[no-untyped-call]
        super().heartbeat(timeout, pipeline)
