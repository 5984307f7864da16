"""Finding a date in a caption, in the spellings that people use."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from napsi_core.clinical.filing import DATE_SLACK, EARLIEST_DAY

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {"last": 1, "a": 1} | {word: number for number, word in enumerate(_NUMBERS, 1)}
_DAYS_AHEAD = {"day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! (?:be|have|not|need|look)\b)|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_DAY_NUMBER, _MONTH_NUMBER = r"0?[1-9]|[12][0-9]|3[01]", r"0?[1-9]|1[0-2]"
# A number that goes on into a dose, a length of time or a time of day is neither a day nor a year.
_NO_UNIT = r"(?![.:][0-9]| ?%| ?(?:mc?g|ml|g|iu|tab(?:let)?s?|hours|days|weeks|months|years)\b)"
_SHORT_YEAR = r"(?!(?:0[0-9]|1[0-2]) ?(?:[ap]m|nails|fingers)\b)[0-9]{2}"
_YEAR = rf"(?:[ ,./'’-]*(?P<year>(?:19|20)[0-9]{{2}}|{_SHORT_YEAR}){_NO_UNIT})?"

Reader = Callable[[re.Match[str], date], list[date]]


class FoundDate(NamedTuple):
    # None if the text has no date, none if its date can't be read, and two for the likes of 03/04/2026.
    days: list[date] | None
    before: str
    spelling: str = ""
    after: str = ""

    @property
    def rest(self) -> str:
        return f"{self.before.strip()} {self.after.strip()}".strip()


def find_date(text: str, today: date) -> FoundDate:
    text = " ".join(text.split())
    for pattern, read in _SPELLINGS:
        if match := pattern.search(text):
            return FoundDate(sorted(set(read(match, today))), text[: match.start()], match[0], text[match.end() :])
    return FoundDate(None, text)


def _days(year: str | None, month: int, day: int, today: date) -> Iterator[date]:
    """That day, if it exists. With no year, its latest occurrence."""
    with suppress(ValueError):
        if year is None:
            latest = today + DATE_SLACK
            yield date(latest.year - ((month, day) > (latest.month, latest.day)), month, day)
        elif (full := int(year) + (2000 if len(year) == 2 else 0)) >= EARLIEST_DAY.year:
            yield date(full, month, day)


def _month_number(match: re.Match[str]) -> int:
    return _MONTHS.index(match["month"][:3].lower()) + 1


def _year_first(match: re.Match[str], today: date) -> list[date]:
    return [*_days(match["year"], int(match["month"]), int(match["day"]), today)]


def _either_way(match: re.Match[str], today: date) -> list[date]:
    year, first, second = match.groupdict().get("year"), int(match["first"]), int(match["second"])
    return [*_days(year, second, first, today), *_days(year, first, second, today)]


def _named_month(match: re.Match[str], today: date) -> list[date]:
    return [*_days(match["year"], _month_number(match), int(match["day"]), today)]


def _month_alone(match: re.Match[str], today: date) -> list[date]:
    """Its middle, or today if that is still to come."""
    month = int(match["month"]) if match["month"].isdigit() else _month_number(match)
    days = _days(match.groupdict().get("year") or str(today.year - (month > today.month)), month, 15, today)
    return [min(day, today) if (day.year, day.month) == (today.year, today.month) else day for day in days]


def _ago(match: re.Match[str], today: date) -> list[date]:
    number, unit = _COUNTS.get(match["count"].lower()) or int(match["count"]), match["unit"].lower()
    if unit in ("day", "week"):
        return [today - timedelta(days=number * (7 if unit == "week" else 1))]
    year, month = divmod(today.year * 12 + today.month - 1 - number * (12 if unit == "year" else 1), 12)
    return [*_days(str(year), month + 1, min(today.day, monthrange(year, month + 1)[1]), today)]


def _word(match: re.Match[str], today: date) -> list[date]:
    return [today + timedelta(days=_DAYS_AHEAD[match["word"].lower()])]


def _unreadable(_match: re.Match[str], _today: date) -> list[date]:
    return []


def _spelling(pattern: str, read: Reader) -> tuple[re.Pattern[str], Reader]:
    return re.compile(
        rf"(?:\b(?:on|from|since|in) )?(?<![a-z0-9]){pattern}(?![a-z0-9])", re.IGNORECASE | re.ASCII
    ), read


_SPELLINGS = (
    _spelling(r"(?P<year>[0-9]{4})[-/.:](?P<month>[0-9]{1,2})[-/.:](?P<day>[0-9]{1,2})(?:T[0-9:]+)?", _year_first),
    _spelling(r"(?P<year>20[0-9]{2})(?P<month>[01][0-9])(?P<day>[0-3][0-9])", _year_first),
    _spelling(
        r"(?P<first>[0-9]{1,2})(?:[-/]|\. ?)(?P<second>[0-9]{1,2})(?:[-/]|\. ?)"
        rf"(?P<year>[0-9]{{4}}|[0-9]{{2}}{_NO_UNIT})",
        _either_way,
    ),
    _spelling(r"(?P<first>[0-9]{1,2}) (?P<second>[0-9]{1,2}) (?P<year>20[0-9]{2})", _either_way),
    _spelling(rf"{_DAY}(?: of)?[ ./-]*{_MONTH}{_YEAR}", _named_month),
    _spelling(rf"{_MONTH}[ -]*(?:the )?{_DAY}(?![0-9])(?:(?=\.[0-9]{{4}})|{_NO_UNIT}){_YEAR}", _named_month),
    _spelling(rf"{_MONTH}(?:[ ,-]*(?=[0-9]{{4}})| ?['’])(?P<year>[0-9]{{4}}|[0-9]{{2}})", _month_alone),
    _spelling(r"(?P<month>[0-9]{1,2})[/.](?P<year>20[0-9]{2})", _month_alone),
    _spelling(rf"(?P<first>{_MONTH_NUMBER})/(?P<second>{_DAY_NUMBER})(?!/){_NO_UNIT}", _either_way),
    _spelling(rf"(?P<first>{_DAY_NUMBER})/(?P<second>{_MONTH_NUMBER})(?!/){_NO_UNIT}", _either_way),
    # Two digits each, or "2.5", which is a dose, would be a date.
    _spelling(rf"(?P<first>[0-2][0-9]|3[01])\.(?P<second>0[1-9]|1[0-2]){_NO_UNIT}", _either_way),
    _spelling(
        rf"(?<![0-9][.,-])(?<!half )(?P<count>[0-9]{{1,3}}|{'|'.join(_COUNTS)}) (?P<unit>day|week|month|year)s? ago",
        _ago,
    ),
    _spelling(rf"(?:the )?(?P<word>{'|'.join(_DAYS_AHEAD)})", _word),
    _spelling(r"(?P<count>last) (?P<unit>week|month|year)", _ago),
    _spelling(rf"(?:(?:in|from|since|last) |^(?=[a-z]+$)){_MONTH}", _month_alone),
    # "3 Marhc 2026", "summer 2025" and "a while ago" must not pass for today.
    _spelling(
        rf"(?:20[1-4][0-9]{_NO_UNIT}|ago|last (?:[a-z]+day|night|spring|summer|autumn|fall|winter))", _unreadable
    ),
)
