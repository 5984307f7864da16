"""The threads on which the steps of one photo run side by side."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

MOST_BY_DEFAULT = 4  # More would add memory, and save a hand only a few milliseconds.


def thread_pool(threads: int = 0) -> ThreadPoolExecutor:
    """0 gives a thread for each core."""
    cores = list(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    threads = threads or min(len(cores) or os.cpu_count() or 1, MOST_BY_DEFAULT)
    if threads != len(cores):
        return ThreadPoolExecutor(threads)
    return ThreadPoolExecutor(threads, initializer=_keep_to_one, initargs=(cores,))


def _keep_to_one(free_cores: list[int]) -> None:
    """In a virtual machine, Linux often wakes a thread on a busy core, and takes milliseconds to move it."""
    with suppress(OSError):  # A sandbox may forbid it, which only costs those milliseconds.
        os.sched_setaffinity(0, [free_cores.pop()])
