from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.buttons import Action, as_value, decode, encode, paged
from bot.outgoing import split
from napsi_core.actions.access import UnavailableError

seeded = settings(derandomize=True, deadline=None)


@seeded
@given(st.sampled_from(Action), st.lists(st.integers(0, 10**9 - 1), max_size=4))
def test_data_fits_telegram_and_is_read_back(action, numbers):
    data = encode(action, *numbers)
    assert len(data.encode()) <= 64
    assert decode(data) == (action, numbers)


@seeded
@given(st.text(max_size=64) | st.text("fix:0129-٣\n", max_size=20).map("fix:".__add__))
def test_forged_data_is_refused_or_holds_ids_that_any_database_takes(data):
    with suppress(UnavailableError):
        assert all(0 <= number < 2**31 for number in decode(data)[1])


@seeded
@given(st.integers(0, 600))
def test_turning_pages_shows_every_item_once(count):
    seen, page = [], 0
    while page is not None:
        shown, turns = paged(range(count), page, 8, Action.PATIENTS)
        seen += shown
        page = next((decode(turn.data)[1][0] for turn in turns if turn.label == "▶"), None)
    assert seen == list(range(count))


def test_a_long_text_is_split_between_lines_within_the_limit():
    lines = [f"{number} {'💊' * 50}" for number in range(200)]
    pieces = split("\n".join(lines))
    assert all(len(piece.encode("utf-16-le")) // 2 <= 4096 for piece in pieces)
    assert "\n".join(pieces).splitlines() == lines


@pytest.mark.parametrize(("value", "wild"), [(True, 2), (False, 2), (date(2026, 3, 4), 0), (date(1970, 1, 1), 10**8)])
def test_a_flag_or_a_day_is_read_back_as_such_and_a_wild_one_is_refused(value, wild):
    _, (number,) = decode(encode(Action.PICK_DATE, value))
    assert as_value(number, type(value)) == value
    with pytest.raises(UnavailableError):
        as_value(wild, type(value))
