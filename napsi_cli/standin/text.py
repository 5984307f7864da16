"""Message text and its entities. Telegram counts their offsets in UTF-16 code units."""

import re
from html.parser import HTMLParser
from typing import Any

from napsi_cli.standin.errors import bad_request

Entity = dict[str, Any]
Entities = tuple[Entity, ...]

COMMAND = re.compile(r"(?<![\w/])/[A-Za-z0-9_]{1,64}(@\w+)?")
ENTITY_OF_TAG = {
    "a": "text_link",
    "b": "bold",
    "blockquote": "blockquote",
    "code": "code",
    "em": "italic",
    "i": "italic",
    "pre": "pre",
    "s": "strikethrough",
    "strong": "bold",
    "u": "underline",
}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def command_entities(text: str) -> list[Entity]:
    return [
        {"type": "bot_command", "offset": utf16_length(text[: found.start()]), "length": utf16_length(found[0])}
        for found in COMMAND.finditer(text)
    ]


def parse_html(markup: str) -> tuple[str, list[Entity]]:
    """Read the HTML parse mode, which unlike a browser refuses unknown, stray and unclosed tags."""
    if re.search(r"<(?!/?[A-Za-z][^<>]*>)", markup):
        raise bad_request('can\'t parse entities: Unsupported start tag ""')
    parser = _Parser()
    parser.feed(markup)
    parser.close()
    if parser.unclosed:
        tag, _ = parser.unclosed[-1]
        raise bad_request(f"can't parse entities: Can't find end tag corresponding to start tag \"{tag}\"")
    return parser.text, parser.entities


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.entities: list[Entity] = []
        self.unclosed: list[tuple[str, Entity]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in ENTITY_OF_TAG:
            raise bad_request(f'can\'t parse entities: Unsupported start tag "{tag}"')
        entity: Entity = {"type": ENTITY_OF_TAG[tag], "offset": utf16_length(self.text)}
        if tag == "a":
            entity["url"] = dict(attrs).get("href")
        self.unclosed.append((tag, entity))

    def handle_endtag(self, tag: str) -> None:
        if not self.unclosed or self.unclosed[-1][0] != tag:
            raise bad_request(f'can\'t parse entities: Unexpected end tag "{tag}"')
        _, entity = self.unclosed.pop()
        self.entities.append(entity | {"length": utf16_length(self.text) - entity["offset"]})

    def handle_data(self, data: str) -> None:
        self.text += data
