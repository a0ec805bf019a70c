"""Making glibc give back what a daemon has freed. Other C libraries are left to themselves."""

import ctypes
import platform

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def stop_hoarding() -> None:
    """Fix two thresholds of mallopt(3).

    Left alone, they rise to fit the search index's large buffers, and each of its threads then
    keeps what it has freed: tens of megabytes on a board of 300 jobs.
    """
    if _GLIBC:
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 1 << 20)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 1 << 19)


def give_back() -> None:
    """Return the holes that a burst of fetches leaves in the middle of the heap."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
