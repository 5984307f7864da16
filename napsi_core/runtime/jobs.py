"""The names in Redis that bot and workers agree on. Redis carries job numbers and nothing else."""

from redis import Redis
from rq import Queue
from rq.serializers import JSONSerializer

from napsi_core.runtime.settings import Settings, StartupError

URGENT, TRENDS, RESCORING = QUEUE_NAMES = ("napsi-photos", "napsi-trends", "napsi-rescoring")  # By priority.
JOB_FUNCTION = "worker.main.perform"
JOB_TIMEOUT_SECONDS = 120
JOB_DONE = "napsi:job-done"  # A channel on which workers wake the bot.
BOT_ALIVE = "napsi:bot-alive"  # A key that expires when the bot stops.
SOCKET_TIMEOUT_SECONDS = 5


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


def queues(redis: Redis) -> list[Queue]:
    return [Queue(name, connection=redis, serializer=JSONSerializer) for name in QUEUE_NAMES]
