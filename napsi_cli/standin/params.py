"""A call's parameters, read and checked as Telegram does."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from napsi_cli.standin.errors import bad_request
from napsi_cli.standin.messages import Button
from napsi_cli.standin.telegram import MAX_CAPTION, MAX_TEXT
from napsi_cli.standin.text import Entities, parse_html

MAX_BUTTONS = 100
MAX_CALLBACK_BYTES = 64


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


Params = Mapping[str, Any]


def decoded(params: Params, name: str, default: Any = None) -> Any:
    """A parameter that is no string: forms carry those as JSON."""
    value = params.get(name, default)
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise bad_request(f"can't parse {name} JSON object") from None


def text_of(params: Params) -> tuple[str, Entities]:
    text, entities = _formatted(params, "text", "entities")
    if not text:
        raise bad_request("message text is empty")
    if len(text) > MAX_TEXT:
        raise bad_request("message is too long")
    return text, entities


def caption_of(params: Params) -> tuple[str, Entities]:
    text, entities = _formatted(params, "caption", "caption_entities")
    if len(text) > MAX_CAPTION:
        raise bad_request("message caption is too long")
    return text, entities


def _formatted(params: Params, text_name: str, entities_name: str) -> tuple[str, Entities]:
    text, entities = str(params.get(text_name, "")), decoded(params, entities_name, [])
    if mode := params.get("parse_mode"):
        if mode.lower() != "html":
            raise bad_request("unsupported parse_mode")
        text, entities = parse_html(text)
    return text.rstrip(), tuple(entities)


def keyboard_of(params: Params) -> tuple[tuple[Button, ...], ...]:
    rows = decoded(params, "reply_markup", {}).get("inline_keyboard", [])
    if sum(map(len, rows)) > MAX_BUTTONS:
        raise bad_request("reply markup is too long")
    return tuple(tuple(map(_button, row)) for row in rows if row)


def _button(fields: Params) -> Button:
    button = Button(fields.get("text", ""), fields.get("callback_data"), fields.get("url"))
    if not button.label or not (button.data or button.url):
        raise bad_request("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
    if button.url and not button.url.startswith(("https://", "http://", "tg://")):
        raise bad_request("BUTTON_URL_INVALID")
    if button.data and len(button.data.encode()) > MAX_CALLBACK_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    return button
