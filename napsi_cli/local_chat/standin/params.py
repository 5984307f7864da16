"""A call's parameters, read and checked as Telegram does."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from napsi_cli.local_chat.standin.errors import bad_request
from napsi_cli.local_chat.standin.messages import Button
from napsi_cli.local_chat.standin.telegram import MAX_CAPTION, MAX_TEXT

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


def text_of(params: Params) -> str:
    if not (text := _plain(params, "text")):
        raise bad_request("message text is empty")
    if len(text) > MAX_TEXT:
        raise bad_request("message is too long")
    return text


def caption_of(params: Params) -> str:
    if len(text := _plain(params, "caption")) > MAX_CAPTION:
        raise bad_request("message caption is too long")
    return text


def _plain(params: Params, name: str) -> str:
    """Stricter than Telegram: the bot must send no markup, so that what a user wrote stays text."""
    if params.get("parse_mode"):
        raise bad_request("unsupported parse_mode")
    return str(params.get(name, "")).rstrip()


def keyboard_of(params: Params) -> tuple[tuple[Button, ...], ...]:
    rows = decoded(params, "reply_markup", {}).get("inline_keyboard", [])
    if sum(map(len, rows)) > MAX_BUTTONS:
        raise bad_request("reply markup is too long")
    return tuple(tuple(map(_button, row)) for row in rows if row)


def _button(fields: Params) -> Button:
    button = Button(fields.get("text", ""), fields.get("callback_data", ""))
    if not (button.label and button.data):
        raise bad_request("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
    if len(button.data.encode()) > MAX_CALLBACK_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    return button
