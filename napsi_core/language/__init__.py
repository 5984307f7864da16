"""Words in the reader's language.

Write each sentence whole, with named placeholders: `_("Visit of {day}").format(day=...)`. The source is English, and
any other language is a gettext catalogue in `catalogues/<code>/LC_MESSAGES/napsi.mo`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date
from gettext import NullTranslations, translation
from pathlib import Path

CATALOGUES = Path(__file__).parent / "catalogues"
_ENGLISH = NullTranslations()
_reader = ContextVar("reader", default=_ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Put all that this thread or task words meanwhile into a language, or into English if that has no catalogue."""
    token = _reader.set(translation("napsi", CATALOGUES, [language], fallback=True))
    try:
        yield
    finally:
        _reader.reset(token)


def _(message: str) -> str:
    return _reader.get().gettext(message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return _reader.get().ngettext(singular, plural, number)


@dataclass(frozen=True)
class Phrase:
    """A constant's words, translated by `str()` once the reader is known. Not a `str`, so that mypy sees it missed."""

    english: str

    def __str__(self) -> str:
        return _(self.english)


N_ = Phrase  # The name by which gettext's extractors know a message that is translated later.


def month(when: date) -> str:
    return _("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[when.month - 1]


def day_and_month(when: date) -> str:
    return _("{day} {month}").format(day=when.day, month=month(when))


def day(when: date) -> str:
    return _("{day} {month} {year}").format(day=when.day, month=month(when), year=when.year)


def listing(items: Iterable[object]) -> str:
    """Such as "thumb, index and ring"."""
    *most, last = [*map(str, items)] or [""]
    return _("{most} and {last}").format(most=_(", ").join(most), last=last) if most else last


def capitalised(text: str) -> str:
    """For the start of a line. `str.capitalize` would also lower the rest, German nouns included."""
    return text[:1].upper() + text[1:]
