"""From settings to a store."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redis.asyncio import Redis

from aggregator.store.client import Store
from aggregator.store.settings import StoreSettings


@asynccontextmanager
async def open_store(settings: StoreSettings) -> AsyncIterator[Store]:
    async with Redis.from_url(settings.url, decode_responses=True) as redis:
        await redis.ping()
        yield Store(redis, settings.prefix)
