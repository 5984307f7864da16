"""Who is running, as Redis knows it."""

import socket
from datetime import UTC, datetime, timedelta

from redis import Redis, RedisError
from rq import Worker
from rq.serializers import JSONSerializer

from napsi_core.runtime import jobs
from napsi_core.runtime.settings import Settings

# RQ goes on listing a worker that was killed.
SILENCE_OF_THE_DEAD = timedelta(seconds=30)


def bot_is_running(redis: Redis) -> bool:
    return bool(redis.exists(jobs.BOT_ALIVE))


def worker_hosts(redis: Redis) -> list[str | None]:
    """The host of each live worker."""
    since = datetime.now(UTC) - SILENCE_OF_THE_DEAD
    workers = Worker.all(queue=jobs.queues(redis)[0], serializer=JSONSerializer)
    return [worker.hostname for worker in workers if worker.last_heartbeat and worker.last_heartbeat > since]


def is_alive(settings: Settings, part: str) -> bool:
    try:
        with jobs.connect(settings) as redis:
            return bot_is_running(redis) if part == "bot" else socket.gethostname() in worker_hosts(redis)
    except RedisError:
        return False
