"""The table of commands and buttons. A button's handler gets its record only once the right to it is checked."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.buttons import Action, StaleButtonError, decode
from bot.chat import Chat
from napsi_core.records.access import Right

Handler = TypeVar("Handler", bound=Callable[..., None])


@dataclass(frozen=True)
class Route:
    handler: Callable[..., None]
    needs_consent: bool = True
    record: type[Any] | None = None  # The table in which the button's first number is an id.
    right: Right = Right.MANAGE

    def follow(self, chat: Chat, numbers: list[int]) -> None:
        if len(numbers) != len(inspect.signature(self.handler).parameters) - 1:
            raise StaleButtonError
        if self.record:
            self.handler(chat, chat.open(self.record, numbers[0], self.right), *numbers[1:])
        else:
            self.handler(chat, *numbers)


COMMANDS: dict[str, Route] = {}
BUTTONS: dict[Action, Route] = {}


def on_command(name: str, *, needs_consent: bool = True) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        COMMANDS[name] = Route(handler, needs_consent)
        return handler

    return register


def on_press(
    action: Action, record: type[Any] | None = None, right: Right = Right.MANAGE, *, needs_consent: bool = True
) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        BUTTONS[action] = Route(handler, needs_consent, record, right)
        return handler

    return register


def parse_command(text: str) -> tuple[str, str]:
    """The name and the rest of "/name@bot rest"."""
    word, *rest = text.split(maxsplit=1)
    return word[1:].partition("@")[0].lower(), "".join(rest).strip()


def parse_press(data: str) -> tuple[Route, list[int]]:
    action, numbers = decode(data)
    return BUTTONS[action], numbers
