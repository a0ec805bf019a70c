"""The readers' background work."""

import asyncio

from aggregator.readers.settings import ReaderSettings
from aggregator.store.client import Store


async def run(store: Store, settings: ReaderSettings, stop: asyncio.Event) -> None:
    await stop.wait()


async def drain(store: Store, settings: ReaderSettings) -> None:
    """Do all that waits."""
