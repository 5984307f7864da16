import pytest

from napsi_core.report.sheet import Sheet, printable


@pytest.mark.parametrize(
    ("text", "drawn"),
    [("a\r\n\tb", "a b"), ("Мазь $x$", "Мазь $x$"), ("💊", "[pill]"), ("a\u202eb\x00", "ab"), ("薬", "\ufffd")],
)
def test_any_text_becomes_one_line_that_the_font_has(text, drawn):
    assert printable(text) == drawn


@pytest.mark.parametrize("text", ["word " * 900, "W" * 4000], ids=["words", "one word"])
def test_a_long_paragraph_is_cut_short_inside_the_margins(text):
    sheet = Sheet(300, 300, em=10, margin=20)
    sheet.write(text, lines=2)
    _, last = lines = sheet.figure.texts
    assert last.get_text().endswith("…")
    assert all(sheet.measure(line.get_text()) <= 260 for line in lines)
