"""`napsi alive`: whether a part is running, as Redis knows it."""

import socket

from redis import RedisError

from napsi_core.runtime import jobs
from napsi_core.runtime.settings import Settings


def is_alive(settings: Settings, part: str) -> bool:
    try:
        with jobs.connect(settings) as redis:
            return jobs.bot_is_alive(redis) if part == "bot" else socket.gethostname() in jobs.worker_hosts(redis)
    except RedisError:
        return False
