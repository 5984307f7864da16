from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.buttons import Action, StaleButtonError, decode, encode, paged
from bot.outgoing import split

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
    with suppress(StaleButtonError):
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
