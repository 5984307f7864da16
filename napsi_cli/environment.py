"""Environments for child processes."""

from collections.abc import Mapping

SETTINGS_PREFIXES = ("NAPSI_", "TELEGRAM_", "REDIS_URL", "DATABASE_URL")


def without_settings(environment: Mapping[str, str]) -> dict[str, str]:
    kept = {name: value for name, value in environment.items() if not name.upper().startswith(SETTINGS_PREFIXES)}
    # The stand-in is on loopback, where a company's proxy can't reach it.
    return kept | {"no_proxy": "127.0.0.1"}
