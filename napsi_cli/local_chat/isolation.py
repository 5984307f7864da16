"""Keeping the local chat apart from the real bot."""

from collections.abc import Mapping

from napsi_core.runtime.settings import Settings

SETTINGS_PREFIXES = ("NAPSI_", "TELEGRAM_", "REDIS_URL", "DATABASE_URL")


def without_settings(environment: Mapping[str, str]) -> dict[str, str]:
    kept = {name: value for name, value in environment.items() if not name.upper().startswith(SETTINGS_PREFIXES)}
    # The stand-in is on loopback, where a company's proxy can't reach it.
    return kept | {"no_proxy": "127.0.0.1"}


def local_chat_settings(real: Settings) -> Settings:
    """Its own records, key and queue, so that trying things out can never touch a patient's."""
    own = {"data_dir": real.data_dir.resolve() / "local-chat", "database_url": None, "redis_url": None}
    return real.model_copy(update=own | {"secret_key": None})
