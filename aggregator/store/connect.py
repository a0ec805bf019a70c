"""From settings to a store."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from redis.exceptions import AuthenticationError, NoPermissionError, RedisError

from aggregator.store.address import Address, parse_address
from aggregator.store.client import Store
from aggregator.store.errors import STORE_FAILURES
from aggregator.store.keys import Key
from aggregator.store.locate import Locator, Sentinels, Servers, Socket
from aggregator.store.pool import Route, make_client
from aggregator.store.private.server import PrivateServer
from aggregator.store.settings import StoreSettings
from aggregator.store.version import FORMAT

WATCH_EVERY = 5.0
_PATIENT_START = 2.0


@asynccontextmanager
async def open_store(settings: StoreSettings, *, patient: bool = False) -> AsyncIterator[Store]:
    """Connect, starting the private server if there is no `url`.

    `patient` is for daemons: a server that is down is no error yet, though one that refuses is.
    """
    async with AsyncExitStack() as stack:
        address = parse_address(settings.url) if settings.url else Address()
        locator: Locator
        if not settings.url:
            locator = server = PrivateServer(settings.data_dir)
            stack.push_async_callback(server.leave)
            await server.join()
        elif address.socket:
            locator = Socket(address.socket)
        elif address.service:
            locator = Sentinels(address)
        else:
            locator = Servers(address, settings.prefix)
        route = Route(locator, settings.prefix)
        redis = make_client(address, route)
        stack.push_async_callback(redis.aclose)

        wait_for_replica = settings.wait_for_replica
        if wait_for_replica is None and address.service:
            wait_for_replica = True
        data_dir = None if settings.url else settings.data_dir
        store = Store(redis, settings.prefix, wait_for_replica=wait_for_replica, data_dir=data_dir)
        if patient:
            await _greet_if_up(store)
            watcher = asyncio.create_task(_watch(store, route))
            stack.push_async_callback(asyncio.wait, [watcher])
            stack.callback(watcher.cancel)
        elif settings.url:  # the private server is left to start until the first command
            await _read_format(store)
        yield store


async def _read_format(store: Store) -> str | None:
    # Unlike PING, this works on a server whose disk is full, which can still be backed up.
    found: str | None = await store.redis.get(store.key(Key.FORMAT))
    return found


async def _greet_if_up(store: Store) -> None:
    try:
        async with asyncio.timeout(_PATIENT_START):
            await _read_format(store)
    except (AuthenticationError, NoPermissionError):
        raise
    except (RedisError, TimeoutError):
        pass


async def _watch(store: Store, route: Route) -> None:
    """Notice what breaks no connection: a new primary, an emptied store, a newer format."""
    while True:
        await asyncio.sleep(WATCH_EVERY)
        with suppress(*STORE_FAILURES):  # the daemon's own work meets these too, and reports them
            await route.refresh()
            if await _read_format(store) != str(FORMAT):
                # Connecting again writes a missing format and refuses a newer one.
                route.epoch += 1
                await _read_format(store)
