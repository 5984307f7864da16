"""Things that Telegram does wrong now and then, on demand."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    RATE_LIMIT = "429"
    SERVER_ERROR = "502"
    HANG = "request lost"
    HANG_AFTER = "answer lost"  # The call takes effect, but the bot never hears so.
    EXPIRED_LINK = "file link expired"
    DUPLICATE_UPDATE = "update delivered twice"


DOWNLOAD = "download"  # What a file's download is called where a method is named.
ONLY_METHOD = {Fault.EXPIRED_LINK: DOWNLOAD, Fault.DUPLICATE_UPDATE: "getUpdates"}


@dataclass
class Rule:
    fault: Fault
    method: str | None
    times: float
    chance: float
    seconds: int  # How long a hang lasts before the connection drops, or a rate limit asks to wait.


class Faults:
    def __init__(self) -> None:
        self.random = random.Random(0)
        self.fired: Counter[Fault] = Counter()
        self._rules: list[Rule] = []

    def add(
        self, fault: Fault, method: str | None = None, *, times: int | None = 1, chance: float = 1.0, seconds: int = 1
    ) -> None:
        """Spoil calls of `method` (None: any), each with this chance, so many times (None: until cleared)."""
        self._rules.append(Rule(fault, ONLY_METHOD.get(fault, method), times or math.inf, chance, seconds))

    def clear(self) -> None:
        self._rules = []

    def draw(self, method: str) -> Rule | None:
        for rule in self._rules:
            if rule.times and rule.method in (None, method) and self.random.random() < rule.chance:
                rule.times -= 1
                self.fired[rule.fault] += 1
                return rule
        return None
