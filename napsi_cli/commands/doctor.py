"""`napsi doctor`: what is well, what is not, and the fix."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from redis import RedisError
from telegram import Bot
from telegram.error import InvalidToken, TelegramError

from napsi_cli.local_chat.isolation import local_chat_settings
from napsi_cli.processes.embedded_redis import running_url
from napsi_core.records.database import Database, database_url
from napsi_core.records.health import health
from napsi_core.runtime import jobs
from napsi_core.runtime.settings import Settings, StartupError
from napsi_core.vision.assessor import Assessor
from napsi_core.vision.bundle import BundleError


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    well: bool = True

    def __str__(self) -> str:
        return f"{'ok' if self.well else 'FAIL':<5}{self.subject:<10}{self.text}"


def fault(subject: str, text: str) -> Finding:
    return Finding(subject, text, well=False)


def examine(settings: Settings) -> Iterator[Finding]:
    if not settings.telegram_bot_token and running_url(local := local_chat_settings(settings)):
        settings = local
        yield Finding("Token", "None is set, so the lines below are about the local chat.")
    else:
        yield asyncio.run(_token(settings))
    yield _model(settings)
    for subject, check in (("Redis", _redis), ("Database", _records)):
        try:
            yield from check(settings)
        except StartupError as error:
            yield fault(subject, " ".join(str(error).split()))


async def _token(settings: Settings) -> Finding:
    if not settings.telegram_bot_token:
        return fault("Token", "None is set. Get one from @BotFather and put it in .env as TELEGRAM_BOT_TOKEN.")
    token, root = settings.telegram_bot_token.get_secret_value(), settings.telegram_api_url.rstrip("/")
    try:
        async with Bot(token, base_url=f"{root}/bot", base_file_url=f"{root}/file/bot") as bot:
            return Finding("Token", f"Telegram knows it as @{bot.username}.")
    # The errors' own texts can hold the token.
    except InvalidToken:
        return fault("Token", "Telegram refuses it. Copy TELEGRAM_BOT_TOKEN again from @BotFather.")
    except TelegramError:
        return fault("Token", f"No answer from {root}. Check the network and TELEGRAM_API_URL.")


def _model(settings: Settings) -> Finding:
    try:
        return Finding("Model", f"Version {Assessor(settings.model_dir).version} loads.")
    except BundleError as error:
        return fault("Model", str(error))


def _redis(settings: Settings) -> Iterator[Finding]:
    if not (url := settings.redis_url or running_url(settings)):
        raise StartupError("Not running. Start `napsi run` in this folder, or set REDIS_URL.")
    try:
        with jobs.connect(settings.model_copy(update={"redis_url": url})) as redis:
            depth, bot_runs = jobs.queue_depth(redis), jobs.bot_is_alive(redis)
            workers, models = len(jobs.worker_hosts(redis)), " and ".join(sorted(jobs.running_models(redis)))
    except RedisError as error:
        raise StartupError(f"{error} Start Redis, or correct REDIS_URL.") from None
    yield Finding("Redis", f"Jobs in the queue: {depth}.")
    yield Finding("Bot", "Running.") if bot_runs else fault("Bot", "Not running. Start `napsi bot`.")
    if workers:
        yield Finding("Workers", f"{workers} running, with model {models}.")
    else:
        yield fault("Workers", "None. Start `napsi worker`.")


def _records(settings: Settings) -> Iterator[Finding]:
    url = database_url(settings)
    place = url.set(query={}).render_as_string(hide_password=True)
    if url.drivername == "sqlite" and not Path(place := str(url.database)).exists():
        raise StartupError(f"No records at {place}. The first start makes them; otherwise check NAPSI_DATA_DIR.")
    with closing(Database.open(settings)) as db, db.reading() as session:
        state = health(session)
    yield Finding("Database", place)
    if settings.secret_key:
        yield Finding("Key", "NAPSI_SECRET_KEY opens the records.")
    elif settings.key_file.stat().st_mode & 0o077:
        yield fault("Key", f"Other users can read it: chmod 600 {settings.key_file}")
    else:
        yield Finding("Key", f"{settings.key_file} opens the records.")
    yield Finding("Backlog", f"Photos waiting: {state.waiting}. Replies owed: {state.replies_owed}.")
    if state.to_rescore:
        yield Finding("Rescoring", f"Photos that the current model has yet to score: {state.to_rescore}.")
    times = f", median {state.median_seconds:.2f} s, 95% within {state.p95_seconds:.2f} s" if state.scored else ""
    last_day = f"Photos scored: {state.scored}{times}. Failed: {state.failed}."
    yield fault("Last 24 h", f"{last_day} The logs say why.") if state.failed else Finding("Last 24 h", last_day)
