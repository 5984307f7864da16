"""Column types that encrypt on the way in and decrypt on the way out."""

import json
import os
from datetime import UTC, date, datetime
from typing import Any
from weakref import WeakKeyDictionary

from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from sqlalchemy import JSON, DateTime, Dialect, Engine, LargeBinary, TypeDecorator

_NONCE_BYTES = 12


def utc_now() -> datetime:
    return datetime.now(UTC)


class Cipher:
    """AES-GCM for contents, and AES-SIV, which is deterministic, for the few values that are looked up."""

    def __init__(self, secret: str) -> None:
        keys = HKDF(SHA256(), length=96, salt=None, info=b"napsi records").derive(secret.encode())
        self._gcm, self.siv = AESGCM(keys[:32]), AESSIV(keys[32:])

    def encrypt(self, data: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._gcm.encrypt(nonce, data, None)

    def decrypt(self, data: bytes) -> bytes:
        return self._gcm.decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)


# A column type is told only the dialect, and every engine has a dialect object of its own.
_ciphers: WeakKeyDictionary[Dialect, Cipher] = WeakKeyDictionary()


def use_cipher(engine: Engine, cipher: Cipher) -> None:
    _ciphers[engine.dialect] = cipher


class SecretBytes(TypeDecorator[bytes]):
    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else _ciphers[dialect].encrypt(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else _ciphers[dialect].decrypt(value)


class Secret(TypeDecorator[Any]):
    """Any JSON value."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else _ciphers[dialect].encrypt(json.dumps(value).encode())

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return None if value is None else json.loads(_ciphers[dialect].decrypt(value))


class SecretKey(TypeDecorator[Any]):
    """A string or number that can be indexed and tested for equality."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else _ciphers[dialect].siv.encrypt(json.dumps(value).encode(), None)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return None if value is None else json.loads(_ciphers[dialect].siv.decrypt(value, None))


class Moment(TypeDecorator[datetime]):
    """A time kept in UTC, since SQLite has no time zones."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Days(TypeDecorator[list[date]]):
    impl = JSON(none_as_null=True)
    cache_ok = True

    def process_bind_param(self, value: list[date] | None, dialect: Dialect) -> list[int] | None:
        return None if value is None else [day.toordinal() for day in value]

    def process_result_value(self, value: list[int] | None, dialect: Dialect) -> list[date] | None:
        return None if value is None else [date.fromordinal(day) for day in value]
