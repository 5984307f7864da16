"""Telegram's flood control, as token buckets."""

import math
import time

from napsi_cli.local_chat.standin.errors import too_many_requests
from napsi_cli.local_chat.standin.messages import Chat

# Messages a second, and the burst that is let through. Telegram publishes only the rates.
OVERALL = (30.0, 30)
PER_CHAT = (1.0, 20)


class Rates:
    def __init__(self, *, enforced: bool) -> None:
        self.enforced = enforced
        self._full_at: dict[int | None, float] = {}  # When each chat's bucket is full again; None is the overall one.

    def spend(self, chat: Chat) -> None:
        if not self.enforced:
            return
        now = time.monotonic()
        spent = {}
        for key, (rate, burst) in ((None, OVERALL), (chat.id, PER_CHAT)):
            spent[key] = max(self._full_at.get(key, now), now) + 1 / rate
            if (wait := spent[key] - now - burst / rate) > 0:
                raise too_many_requests(math.ceil(wait))
        self._full_at |= spent
