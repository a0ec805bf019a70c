"""Giving back the memory that indexing has finished with."""

import ctypes
import platform

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


def return_freed_memory() -> None:
    """Fix two of glibc's thresholds (see mallopt(3)), for the whole process.

    Left alone, they rise to fit tantivy's large buffers, and each of its threads then keeps what
    it has freed: tens of megabytes on a board of 300 jobs.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 20)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 19)
