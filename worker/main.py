"""The worker process: it loads the models once, then takes jobs from Redis until it is told to stop."""

import gc
import logging
import signal
import time
from contextlib import closing
from types import FrameType

from redis import RedisError
from redis.client import Pipeline
from rq import SimpleWorker
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer
from rq.worker import WorkerStatus

from napsi_core.records.database import SERVICE_PATIENCE_SECONDS, Database
from napsi_core.records.work import register_model
from napsi_core.runtime import jobs
from napsi_core.runtime.logs import configure_logging
from napsi_core.runtime.settings import Settings, StartupError
from napsi_core.vision.assessor import Assessor
from napsi_core.vision.bundle import Bundle, BundleError
from worker.runner import Runner
from worker.tasks import Tasks

log = logging.getLogger(__name__)

_WORKER_TTL_SECONDS = 30
_RECONNECT_SECONDS = 1

_runner: Runner
_is_stopping = False


def perform(job_id: int) -> None:
    """The function that every RQ job names."""
    _runner.perform(job_id)
    gc.collect()  # A plot's megabytes hang in reference cycles, which Python would leave to pile up.


class _Worker(SimpleWorker):
    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        _note_stop()
        super().request_stop(signum, frame)  # type: ignore[no-untyped-call]

    def subscribe(self) -> None:
        """Workers are sent no commands, and stopping RQ's thread that listens for them can hang."""

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        if _is_stopping and self.get_state() == WorkerStatus.IDLE:
            raise StopRequested  # The signal came before RQ was listening for it.
        # A Redis that restarted empty has forgotten this worker, and RQ never registers twice.
        if pipeline is None and not self.connection.exists(self.key):
            self.register_birth()  # type: ignore[no-untyped-call]
        super().heartbeat(timeout, pipeline)


def run(settings: Settings) -> None:
    global _runner
    configure_logging(settings)
    _stop_on_signals()
    redis = jobs.connect(settings)
    try:
        manifest = Bundle.open(settings.model_dir).manifest
        assessor = Assessor(settings.model_dir, settings.threads)
    except BundleError as error:
        raise StartupError(str(error)) from None
    with closing(Database.open(settings, SERVICE_PATIENCE_SECONDS)) as db:
        with db.session() as session:
            register_model(session, assessor.version, manifest.retake_sigma)
        _runner = Runner(db, redis, Tasks(db, assessor, settings.time_zone))
        gc.freeze()  # Keeps the collection after each job short.
        log.info("Worker ready, with model %s", assessor.version)
        while not _is_stopping:
            _work(settings)


def _work(settings: Settings) -> None:
    """Until a signal comes, or RQ gives up on Redis."""
    with jobs.connect(settings, timeout_seconds=_WORKER_TTL_SECONDS) as redis:
        try:
            worker = _Worker(
                jobs.queues(redis), connection=redis, serializer=JSONSerializer, worker_ttl=_WORKER_TTL_SECONDS
            )
            worker.max_connection_wait_time = _RECONNECT_SECONDS
            worker.work(logging_level="WARNING")
        except RedisError as error:
            log.warning("Redis is away (%s)", error)
    _stop_on_signals()
    if not _is_stopping:
        time.sleep(_RECONNECT_SECONDS)


def _stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _note_stop)


def _note_stop(*_: object) -> None:
    global _is_stopping
    _is_stopping = True
