"""Argon2, off the event loop and within a fixed amount of memory."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from aggregator.readers.errors import Refused, TooOften

SHORTEST = 8
LONGEST = 256

# One of OWASP's settings for Argon2id. The one with 19 MiB is as strong, but glibc keeps freed
# blocks of up to 32 MiB, so an idle daemon would hold on to them.
_HASHER = PasswordHasher(time_cost=1, memory_cost=46 * 1024, parallelism=1)
_THREADS = ThreadPoolExecutor(2, "argon2")
_PLACES_IN_LINE = threading.Semaphore(200)

_Result = TypeVar("_Result")


def check_password(password: str) -> None:
    if not SHORTEST <= len(password) <= LONGEST:
        raise Refused(f"A password needs {SHORTEST} to {LONGEST} characters.")


async def hash_password(password: str) -> str:
    check_password(password)
    return await _in_turn(lambda: _HASHER.hash(password))


async def is_password(hashed: str, password: str) -> bool:
    try:
        return await _in_turn(lambda: _HASHER.verify(hashed, password))
    except VerifyMismatchError:
        return False


async def _in_turn(work: Callable[[], _Result]) -> _Result:
    if not _PLACES_IN_LINE.acquire(blocking=False):
        raise TooOften("people are logging in at once", 10)
    try:
        return await asyncio.get_running_loop().run_in_executor(_THREADS, work)
    finally:
        _PLACES_IN_LINE.release()
