"""The real bot, worker and Redis as processes, talking to the stand-in."""

import os
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
from redis import Redis

from napsi_cli.local_chat.isolation import without_settings
from napsi_cli.processes.children import Child, napsi_command
from napsi_cli.processes.embedded_redis import EmbeddedRedis
from napsi_core.runtime.settings import Settings
from tests.support.standin import StandIn
from tests.support.waiting import wait_until


def clean_environment(**variables):
    """This process's environment without the developer's own settings, so that no test meets a real bot."""
    nowhere = {"TELEGRAM_API_URL": "http://127.0.0.1:0"}
    return without_settings(os.environ) | nowhere | {name: str(value) for name, value in variables.items()}


def napsi(*arguments, cwd, env, timeout=180):
    command = napsi_command(*map(str, arguments))
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=timeout)


class Part(Child):
    """A `napsi` command that runs in `folder` and is ready once it has logged all of `ready`."""

    def __init__(self, arguments, ready, folder, env):
        super().__init__(arguments[0], napsi_command(*arguments), cwd=folder, env=env, stderr=subprocess.STDOUT)
        self._ready = ready
        handle, name = tempfile.mkstemp(dir=folder, prefix=self.name, suffix=".log")
        os.close(handle)
        self._log_file = Path(name)

    @property
    def log(self):
        return self._log_file.read_text(encoding="utf-8", errors="replace")

    def start(self, wait=True):
        self._log_start = len(self.log)
        with self._log_file.open("ab") as self.options["stdout"]:
            super().start()
        if wait:
            self.wait_ready()

    def wait_ready(self):
        def ready():
            assert self.running, f"napsi {self.name} ended at its start:\n{self.log[self._log_start :]}"
            return all(words in self.log[self._log_start :] for words in self._ready)

        wait_until(ready, f"napsi {self.name} to be ready")

    def children(self, name=""):
        """The processes that it has started: all, or its "bot", "worker" or "redis-server"."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in children if name in ("", child.name(), *child.cmdline()[-1:])]

    def restart(self):
        self.stop()
        self.start()


class Service:
    """Use it in a `with`. It starts Redis and the stand-in; `start` adds the bot and the workers."""

    def __init__(self, folder, database_url=None, *, workers=1, telegram=None, **variables):
        self.folder = folder
        self.telegram = telegram or StandIn()
        self.person, self.group = self.telegram.person, self.telegram.group
        self.refusals_allowed = False
        self._worker_count = workers
        self._variables = ({"DATABASE_URL": database_url} if database_url else {}) | variables

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.telegram)
            self.redis_server = EmbeddedRedis(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.callback(self.redis_server.kill)
            self.redis_server.start()
            self.redis = stack.enter_context(Redis.from_url(self.redis_server.url))
            defaults = {
                "TELEGRAM_BOT_TOKEN": self.telegram.token,
                "TELEGRAM_API_URL": self.telegram.url,
                "REDIS_URL": self.redis_server.url,
                "NAPSI_DATA_DIR": self.folder / "data",
                "NAPSI_RATE_LIMIT": self.telegram.api.rates.enforced,
            }
            self.env = clean_environment(**defaults | self._variables)
            self.parts = []
            stack.callback(self._kill)
            self.bot = self.part("bot", ready=["Bot ready"])
            self.workers = [self.part("worker", ready=["Worker ready"]) for _ in range(self._worker_count)]
            self.worker = self.workers[0]
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def settings(self):
        """What the bot and the workers read from their environment."""
        fields = {
            name: self.env.get(field.validation_alias or f"NAPSI_{name.upper()}") or field.default
            for name, field in Settings.model_fields.items()
        }
        return Settings.model_validate(fields)

    @property
    def logs(self):
        return "\n".join(f"--- napsi {part.name}\n{part.log[-8000:]}" for part in self.parts)

    def part(self, *arguments, ready, **variables):
        """Another process with this service's settings, not yet started."""
        self.parts.append(Part(arguments, ready, self.folder, self._with(variables)))
        return self.parts[-1]

    def start(self):
        """Start the bot and the workers, where they aren't running."""
        stopped = [part for part in (self.bot, *self.workers) if not part.running]
        for part in stopped:
            part.start(wait=False)
        for part in stopped:
            part.wait_ready()
        return self

    def napsi(self, *arguments, **variables):
        return napsi(*arguments, cwd=self.folder, env=self._with(variables))

    def allow_refusals(self):
        self.refusals_allowed = True

    def _with(self, variables):
        return self.env | {name: str(value) for name, value in variables.items()}

    def _kill(self):
        for part in self.parts:
            part.kill()
