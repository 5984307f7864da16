"""Logging that holds no secret and nothing that a user wrote."""

import logging
import re
import traceback
from typing import Any

from napsi_core.runtime.settings import Settings

_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s]+@")
_CHATTY_LIBRARIES = ("httpx", "httpcore", "telegram", "rq", "alembic", "matplotlib", "fontTools", "PIL")
_ALREADY_REPORTED = ("telegram.ext.AIORateLimiter", "telegram.request.BaseRequest")  # They log what they then raise.


class RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        text = _URL_PASSWORD.sub(r"\1[hidden]@", super().format(record))
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text

    def formatException(self, ei: Any) -> str:
        """Where an error arose and its type, but not its message, which may quote a caption or a name."""
        lines: list[str] = []
        error: BaseException | None = ei[1]
        while error:
            lines[:0] = [*traceback.format_tb(error.__traceback__), f"{type(error).__qualname__}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()


def configure_logging(settings: Settings) -> None:
    secrets = [settings.secret_key.get_secret_value()] if settings.secret_key else []
    if settings.telegram_bot_token:
        # Only the half after the colon: download links spell the colon as %3A.
        secrets.append(settings.telegram_bot_token.get_secret_value().rpartition(":")[2])
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(secrets))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    for name in _CHATTY_LIBRARIES:
        logging.getLogger(name).setLevel(logging.WARNING)
    for name in _ALREADY_REPORTED:
        logging.getLogger(name).setLevel(logging.CRITICAL)
