"""Sets the allocators up for work that takes and frees the same tens of megabytes for every photo."""

import ctypes
import platform

from PIL import Image

# The options' numbers are those of malloc.h.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_SETTINGS = {
    _ARENA_MAX: 1,  # With a heap each, every thread would hold on to its own peak.
    _MMAP_THRESHOLD: 32 * 2**20,  # Fresh pages from the system cost a large photo a sixth of its time.
    _TRIM_THRESHOLD: 128 * 2**20,  # But what a huge file needed is given back.
}


def reuse_freed_memory() -> None:
    # Pictures in small pieces fit the gaps that the networks leave.
    Image.core.set_block_size(2**20)  # type: ignore[attr-defined]
    if platform.libc_ver()[0] == "glibc":
        for option, value in _SETTINGS.items():
            ctypes.CDLL(None).mallopt(option, value)
