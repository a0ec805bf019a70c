"""Fetching many sources at once, so that none holds up another and memory stays flat."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial

from aggregator.fetching.attempt import Attempt, Report
from aggregator.fetching.plan import Plan
from aggregator.store import leases
from aggregator.store.client import Store
from aggregator.store.errors import STORE_FAILURES
from aggregator.store.leases import LEASE_SECONDS, Busy, Lease, LeaseLost
from sources.http import Client
from sources.listing import SourceError

log = logging.getLogger(__name__)

SLOTS = 16
# A download that takes longer is waiting for the network, and gives its slot to the next.
PATIENCE = 0.25


class Fetcher:
    def __init__(self, store: Store, client: Client, clock: Callable[[], float]) -> None:
        self._store = store
        self._client = client
        self._clock = clock
        self._slots = asyncio.Semaphore(SLOTS)
        self._turn = asyncio.Lock()
        self._held: set[Lease] = set()
        self._dropped: set[Lease] = set()  # by fetches that were cut short

    async def fetch(self, plan: Plan, name: str, due_by: float | None) -> Report | None:
        """Fetch a source if it is due by then, or in any case with no `due_by`.

        Raises Busy while another process has it.
        """
        await self._slots.acquire()
        with _at_most_once(self._slots.release) as give_up_slot:
            async with self._turn:
                pass  # start nothing while downloads are queueing to be stored
            await self.release_dropped()
            lease = await leases.claim(self._store, name, due_by, plan.keep)
            if lease is None:
                return None
            self._held.add(lease)
            attempt = Attempt(
                store=self._store,
                client=self._client,
                plan=plan,
                source=plan.sources[name],
                lease=lease,
                turn=self._turn,
                force=due_by is None,
                clock=self._clock,
            )
            try:
                return await _complete(attempt, give_up_slot)
            except LeaseLost:
                log.warning("%s: another process took over the fetch", name)
                return None
            except BaseException:
                self._dropped.add(lease)
                raise
            finally:
                self._held.discard(lease)

    async def fetch_when_free(self, plan: Plan, name: str, due_by: float | None) -> Report | None:
        """Like `fetch`, but wait for another process to finish or, if it has died, time out."""
        while True:
            with suppress(Busy):
                return await self.fetch(plan, name, due_by)
            await asyncio.sleep(0.5)

    async def renew_leases(self) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 4)
            with suppress(*STORE_FAILURES):  # the fetches meet these too, and report them
                await leases.renew(self._store, self._held)

    async def release_dropped(self) -> None:
        """Spare the next fetch of those sources the wait for their leases to run out."""
        dropped = set(self._dropped)
        await leases.renew(self._store, dropped, seconds=0)
        self._dropped -= dropped


@asynccontextmanager
async def open_fetcher(
    store: Store, clock: Callable[[], float] = time.time
) -> AsyncIterator[Fetcher]:
    async with Client(reserve=partial(leases.reserve_host, store)) as client:
        fetcher = Fetcher(store, client, clock)
        renewing = asyncio.create_task(fetcher.renew_leases())
        try:
            yield fetcher
        finally:
            renewing.cancel()
            with suppress(TimeoutError, *STORE_FAILURES):
                async with asyncio.timeout(2):
                    await fetcher.release_dropped()


async def _complete(attempt: Attempt, give_up_slot: Callable[[], None]) -> Report:
    impatience = asyncio.get_running_loop().call_later(PATIENCE, give_up_slot)
    try:
        result = await attempt.download()
        if not attempt.source.service.describes:  # or more waiting for the network is to come
            impatience.cancel()
        return await attempt.record(result)
    except (LeaseLost, *STORE_FAILURES):
        raise
    except Exception as error:
        # A fault of ours that one source brings out must not stop the others, or run in a loop.
        log.exception("%s: the fetch failed unexpectedly", attempt.source.name)
        return await attempt.record(SourceError(f"internal error ({type(error).__name__})"))


@contextmanager
def _at_most_once(action: Callable[[], None]) -> Iterator[Callable[[], None]]:
    """Do `action` on the way out, unless it has been called for sooner."""
    pending = [action]

    def do() -> None:
        if pending:
            pending.pop()()

    try:
        yield do
    finally:
        do()
