import ast
import struct
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from string import Formatter

import pytest

from napsi_core import language
from napsi_core.language import N_, _, day, listing, ngettext, speaking

ROOT = Path(language.__file__).parents[2]
GERMAN = {
    "": "Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=2; plural=n != 1;\n",
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec": "Jan. Feb. März Apr. Mai Juni Juli Aug. Sep. Okt. Nov. Dez.",
    "Toenails": "Zehennägel",
    "{count} nail\0{count} nails": "{count} Nagel\0{count} Nägel",
    "{day} {month} {year}": "{day}. {month} {year}",
}


@pytest.fixture
def german(tmp_path, monkeypatch):
    """A catalogue in gettext's binary format: a header, two tables of lengths and offsets, and the strings."""
    strings = [text.encode() for text in (*GERMAN, *GERMAN.values())]
    data, offset = struct.pack("<7I", 0x950412DE, 0, len(GERMAN), 28, 28 + 8 * len(GERMAN), 0, 0), 28 + 8 * len(strings)
    for text in strings:
        data, offset = data + struct.pack("<2I", len(text), offset), offset + len(text) + 1
    (folder := tmp_path / "de" / "LC_MESSAGES").mkdir(parents=True)
    (folder / "napsi.mo").write_bytes(data + b"\0".join(strings) + b"\0")
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)


def test_a_catalogue_is_all_that_a_language_needs(german):
    constant = N_("Toenails")
    with speaking("de"):
        assert (str(constant), f"{constant}", _("Not in it")) == ("Zehennägel", "Zehennägel", "Not in it")
        assert ngettext("{count} nail", "{count} nails", 2).format(count=2) == "2 Nägel"
        assert day(date(2026, 3, 5)) == "5. März 2026"
    assert (str(constant), day(date(2026, 3, 5))) == ("Toenails", "5 Mar 2026")


def test_one_readers_language_reaches_no_other(german):
    with speaking("de"), ThreadPoolExecutor(1) as other:
        assert other.submit(_, "Toenails").result() == "Toenails"
        with speaking("xx"):
            assert _("Toenails") == "Toenails"


@pytest.mark.parametrize(("items", "text"), [("", ""), ("a", "a"), ("ab", "a and b"), ("abc", "a, b and c")])
def test_listing(items, text):
    assert listing(items) == text


def test_every_marked_message_can_be_extracted_and_has_only_named_placeholders():
    texts_of = {"_": 1, "N_": 1, "ngettext": 2}
    files = [file for package in ("napsi_core", "bot", "worker") for file in (ROOT / package).rglob("*.py")]
    messages = [
        (f"{file}:{call.lineno}", message)
        for file in files
        for call in ast.walk(ast.parse(file.read_text()))
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
        for message in call.args[: texts_of.get(call.func.id, 0)]
        if ast.unparse(message) != "self.english"
    ]
    assert messages
    for place, message in messages:
        assert isinstance(message, ast.Constant), place
        names = [name for _text, name, *_format in Formatter().parse(message.value) if name is not None]
        assert all(name.isidentifier() for name in names), place
