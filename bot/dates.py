"""Finding a date in a caption, in the spellings that people use."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from napsi_core.records.visits import DATE_SLACK

EARLIEST_YEAR = 1970
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COUNTS = {"last": 1, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! (?:be|have|not|need|look)\b)|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_DOSE = r"(?! ?(?:mg|ml|%|:[0-9]))"
_YEAR = rf"(?:[ ,./'’-]*(?P<year>(?:19|20)[0-9]{{2}}|[0-9]{{2}}){_DOSE})?"

Reader = Callable[[re.Match[str], date], list[date]]


def find_date(text: str, today: date) -> tuple[list[date] | None, str]:
    """The days that the text's date may mean, and the rest of the text.

    None if it has no date, none if its date doesn't exist, and two for the likes of 03/04/2026.
    """
    text = " ".join(text.split())
    for pattern, read in _SPELLINGS:
        if match := pattern.search(text):
            return sorted(set(read(match, today))), f"{text[: match.start()].strip()} {text[match.end() :]}".strip()
    return None, text


def _days(year: str | None, month: int, day: int, today: date) -> Iterator[date]:
    """That day, if it exists. With no year, its latest occurrence."""
    with suppress(ValueError):
        if year is None:
            latest = today + DATE_SLACK
            yield date(latest.year - ((month, day) > (latest.month, latest.day)), month, day)
        elif (full := int(year) + (2000 if len(year) == 2 else 0)) >= EARLIEST_YEAR:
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
    days = _days(match["year"], month, 15, today)
    return [min(day, today) if (day.year, day.month) == (today.year, today.month) else day for day in days]


def _ago(match: re.Match[str], today: date) -> list[date]:
    number, unit = _COUNTS.get(match["count"].lower()) or int(match["count"]), match["unit"].lower()
    if unit in ("day", "week"):
        return [today - timedelta(days=number * (7 if unit == "week" else 1))]
    year, month = divmod(today.year * 12 + today.month - 1 - number * (12 if unit == "year" else 1), 12)
    return [*_days(str(year), month + 1, min(today.day, monthrange(year, month + 1)[1]), today)]


def _word(match: re.Match[str], today: date) -> list[date]:
    return [today + timedelta(days=("yesterday", "today", "tomorrow").index(match["word"].lower()) - 1)]


def _spelling(pattern: str, read: Reader) -> tuple[re.Pattern[str], Reader]:
    return re.compile(
        rf"(?:\b(?:on|from|since|in) )?(?<![a-z0-9]){pattern}(?![a-z0-9])", re.IGNORECASE | re.ASCII
    ), read


_SPELLINGS = (
    _spelling(r"(?P<year>[0-9]{4})[-/.:](?P<month>[0-9]{1,2})[-/.:](?P<day>[0-9]{1,2})(?:T[0-9:]+)?", _year_first),
    _spelling(r"(?P<year>20[0-9]{2})(?P<month>[01][0-9])(?P<day>[0-3][0-9])", _year_first),
    _spelling(
        r"(?P<first>[0-9]{1,2})(?:[-/]|\. ?)(?P<second>[0-9]{1,2})(?:[-/]|\. ?)(?P<year>[0-9]{4}|[0-9]{2})", _either_way
    ),
    _spelling(r"(?P<first>[0-9]{1,2}) (?P<second>[0-9]{1,2}) (?P<year>20[0-9]{2})", _either_way),
    _spelling(rf"{_DAY}(?: of)?[ ./-]*{_MONTH}{_YEAR}", _named_month),
    _spelling(rf"{_MONTH}[ -]*(?:the )?{_DAY}(?![0-9]){_DOSE}{_YEAR}", _named_month),
    _spelling(rf"{_MONTH}[ ,-]*(?P<year>[0-9]{{4}})", _month_alone),
    _spelling(r"(?P<month>[0-9]{1,2})[/.](?P<year>20[0-9]{2})", _month_alone),
    # Two digits each, or "3/8" and "14/40", which are scores, would be dates.
    _spelling(rf"(?P<first>[0-2][0-9]|3[01])[/.](?P<second>0[1-9]|1[0-2]){_DOSE}", _either_way),
    _spelling(rf"(?P<count>[0-9]{{1,3}}|{'|'.join(_COUNTS)}) (?P<unit>day|week|month|year)s? ago", _ago),
    _spelling(r"(?P<word>yesterday|today|tomorrow)", _word),
    _spelling(r"(?P<count>last) (?P<unit>week|month|year)", _ago),
)
