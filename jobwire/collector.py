"""The daemon's fetching and pruning. Redis holds the due times; these are its regular chores."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from aggregator.fetching.fetcher import Fetcher
from aggregator.fetching.health import count_cut
from aggregator.fetching.plan import Plan, adopt, hold_keep, next_to_refill, release_keep
from aggregator.fetching.schedule import due_times, make_due
from aggregator.prune import prune
from aggregator.store.client import Store
from aggregator.store.errors import STORE_FAILURES, explain
from aggregator.store.leases import Busy
from jobwire.config import Config
from jobwire.notices import send_notices
from jobwire.reports import FetchLog, report_pruning
from jobwire.status import cut_in_words

log = logging.getLogger(__name__)

TICK = 1
_COMPLAIN_EVERY = 60


class Collector:
    def __init__(self, store: Store, fetcher: Fetcher) -> None:
        self._store = store
        self._fetcher = fetcher
        self._adopted: Plan | None = None
        self._stale = False
        self._fetching: dict[str, asyncio.Task[None]] = {}
        self._lines = FetchLog()
        self._complained_at: float | None = None
        self._told_of_cut = False

    async def tick(self, plan: Plan) -> None:
        """Start every fetch that falls due before the next tick."""
        with self._surviving_the_store():
            now = time.time()
            if self._stale or plan is not self._adopted:
                await self._adopt(plan, now)
            for name, at in (await due_times(self._store, now + TICK)).items():
                if name in plan.sources and name not in self._fetching:
                    self._fetching[name] = asyncio.create_task(self._fetch(plan, name, at))

    async def upkeep(self, config: Config, plan: Plan) -> None:
        with self._surviving_the_store():
            now = time.time()
            await hold_keep(self._store, plan, now)
            self._recovered()
            report_pruning(await prune(self._store, plan, int(now)))
            if name := await next_to_refill(self._store, plan, plan.sources, now):
                await make_due(self._store, [name])
            await send_notices(config, self._store, now)
            if not self._told_of_cut and (cut := await count_cut(self._store, plan.keep)):
                self._told_of_cut = True
                log.info(cut_in_words(cut, plan.keep))

    async def close(self) -> None:
        tasks = list(self._fetching.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if self._adopted:
            with suppress(TimeoutError, *STORE_FAILURES):
                async with asyncio.timeout(2):
                    await release_keep(self._store, self._adopted)

    async def _adopt(self, plan: Plan, now: float) -> None:
        self._stale = False
        await hold_keep(self._store, plan, now)
        await adopt(self._store, plan, now)
        if self._adopted and self._adopted is not plan:
            await release_keep(self._store, self._adopted)
        self._adopted = plan
        report_pruning(await prune(self._store, plan, int(now)))

    async def _fetch(self, plan: Plan, name: str, due: float) -> None:
        try:
            await asyncio.sleep(due - time.time())
            with self._surviving_the_store(), suppress(Busy):
                if report := await self._fetcher.fetch(plan, name, max(due, time.time())):
                    self._lines.add(report)
            # A due time that was set under a replaced config has to be judged again.
            self._stale = self._stale or plan is not self._adopted
        finally:
            del self._fetching[name]

    @contextmanager
    def _surviving_the_store(self) -> Iterator[None]:
        try:
            yield
        except STORE_FAILURES as error:
            now = time.monotonic()
            if self._complained_at is None or now > self._complained_at + _COMPLAIN_EVERY:
                self._complained_at = now
                log.warning("fetching waits for the store: %s", explain(error))

    def _recovered(self) -> None:
        if self._complained_at is not None:
            self._complained_at = None
            log.info("the store is back")
