"""Time-outs for talking to Redis.

These replace redis-py's `socket_timeout`, which sends through `asyncio.wait_for`. On Python 3.11
that costs a task for each command and can swallow a cancellation, so that a daemon fails to stop.
"""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from redis import exceptions

T = TypeVar("T")


async def within(seconds: float, place: object, work: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(seconds):
            return await work
    except TimeoutError:
        name = ":".join(map(str, place)) if isinstance(place, tuple) else place
        raise exceptions.TimeoutError(f"no answer from {name} in {seconds:g} seconds") from None
