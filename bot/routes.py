"""The table of commands and buttons. A button's handler gets its record only once the right to it is checked."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar, get_type_hints

from bot.buttons import Action, as_value, decode
from bot.chat import Chat
from napsi_core.actions.access import Right, UnavailableError

Handler = TypeVar("Handler", bound=Callable[..., None])


@dataclass(frozen=True)
class Route:
    handler: Callable[..., None]
    needs_consent: bool = True
    record: type[Any] | None = None  # The table in which the button's first number is an id.
    right: Right = Right.MANAGE

    @property
    def kinds(self) -> list[Any]:
        """What the handler takes a button's numbers for."""
        return [kind for name, kind in get_type_hints(self.handler).items() if name not in ("chat", "return")]

    def follow(self, chat: Chat, numbers: list[int]) -> None:
        if len(numbers) != len(kinds := self.kinds):
            raise UnavailableError
        values = (
            as_value(number, kind) if kind in (int, bool, date) else chat.open(kind, number, self.right)
            for number, kind in zip(numbers, kinds, strict=True)
        )
        self.handler(chat, *values)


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
