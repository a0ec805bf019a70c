"""Ending background work when the daemon stops."""

import asyncio
from collections.abc import Awaitable


async def until(stop: asyncio.Event, work: Awaitable[None]) -> None:
    """Do `work`, but cancel it once `stop` is set."""
    task, stopping = asyncio.ensure_future(work), asyncio.ensure_future(stop.wait())
    try:
        await asyncio.wait([task, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        task.cancel()
        stopping.cancel()
        await asyncio.wait([task, stopping])
    if not task.cancelled():
        task.result()
