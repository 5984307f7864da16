"""Handing the records' unfinished jobs to Redis, and hearing from the workers."""

import asyncio
import time
from uuid import uuid4

from redis import Redis, RedisError
from redis.asyncio import Redis as AsyncRedis

from bot.service.loops import SWEEP_SECONDS, Loop, Store, report
from napsi_core.records.tables import Job, JobKind
from napsi_core.records.work import due_jobs
from napsi_core.runtime import jobs

_QUEUE_NAMES = {
    JobKind.SCORE: jobs.URGENT,
    JobKind.EXPLAIN: jobs.URGENT,
    JobKind.TREND: jobs.TRENDS,
    JobKind.RESCORE: jobs.RESCORING,
}
_ALIVE_SECONDS = 30
_FAILURE_TTL_SECONDS = 3600


class Dispatch(Loop):
    def __init__(self, store: Store, redis: Redis) -> None:
        super().__init__()
        self._store, self._redis = store, redis
        self._queues = {queue.name: queue for queue in jobs.queues(redis)}
        self._queued: set[tuple[int, int]] = set()  # Job and attempt.
        self._swept_at = float("-inf")

    async def step(self) -> None:
        if time.monotonic() - self._swept_at >= SWEEP_SECONDS:
            await asyncio.to_thread(self._sweep)
        due = [job for job in await self._store.read(due_jobs) if (job.id, job.attempts) not in self._queued]
        if due:
            await asyncio.to_thread(self._enqueue, due)

    def _sweep(self) -> None:
        """Learn what Redis really holds: it may have lost jobs. One that is queued twice is still done once."""
        names = [name.split("-") for queue in self._queues.values() for name in queue.get_job_ids()]
        self._queued = {(int(job_id), int(attempts)) for job_id, attempts, _ in names}
        self._redis.set(jobs.BOT_ALIVE, 1, ex=_ALIVE_SECONDS)
        self._swept_at = time.monotonic()

    def _enqueue(self, due: list[Job]) -> None:
        for job in due:
            self._queues[_QUEUE_NAMES[job.kind]].enqueue(
                jobs.JOB_FUNCTION,
                job.id,
                job_id=f"{job.id}-{job.attempts}-{uuid4().hex}",
                job_timeout=jobs.JOB_TIMEOUT_SECONDS,
                result_ttl=0,
                failure_ttl=_FAILURE_TTL_SECONDS,
                at_front=job.attempts > 0,  # Its worker died: it has waited its turn already.
            )
            self._queued.add((job.id, job.attempts))


async def listen(redis_url: str, loops: list[Loop]) -> None:
    """Wake the loops whenever a worker has finished a job."""
    while True:
        try:
            async with AsyncRedis.from_url(redis_url) as redis, redis.pubsub() as channel:
                await channel.subscribe(jobs.JOB_DONE)
                while True:
                    if await channel.get_message(timeout=_ALIVE_SECONDS):
                        for loop in loops:
                            loop.wake()
        except RedisError as error:
            report("Listening to the workers", error)
            await asyncio.sleep(1)
