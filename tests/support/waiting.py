import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def holds_within(seconds: float, condition: Callable[[], T], every: float = 0.05) -> T:
    """The condition's first true value, or its last false one."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(every)
    return value


def wait_until(condition: Callable[[], T], what: str, timeout: float = 120, every: float = 0.05) -> T:
    value = holds_within(timeout, condition, every)
    assert value, f"Waited {timeout} s in vain for {what}."
    return value
