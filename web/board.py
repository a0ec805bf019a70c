"""The site's own view of the store: the first page and the search index, kept up to date."""

import asyncio
import logging
import time
from itertools import islice

from aggregator.store.changes import ChangesLost, changes_after, latest_change
from aggregator.store.client import Store
from aggregator.store.jobs import open_jobs, open_refs
from aggregator.store.outage import Outage
from web.paging import Page, read_page
from web.search.index import SearchIndex

log = logging.getLogger(__name__)

_BATCH = 300  # jobs read at once
_SLICE = 0.003  # seconds of indexing before the rest of the program gets a turn
_LONGEST_DELAY = 0.6  # seconds that a change waits for those that came with it
_LISTEN = 1.0  # an emptied store sends no change, so it is noticed only after this long


class Board:
    def __init__(self, store: Store, page_size: int) -> None:
        self.front = Page([], 0, None)
        self.index = SearchIndex()
        self.version = 0  # moves on whenever `front` or `index` does
        self.loaded = asyncio.Event()  # `front` has been read
        self.indexed = asyncio.Event()  # `index` has been through all the stored jobs
        self.outage = Outage(log, "The site shows the jobs it last read. %s")
        self._store = store
        self._page_size = page_size
        self._cursor: str | None = None
        self._backlog: dict[str, bool] = {}  # ref -> may be in the index; the most urgent last
        self._due: float | None = None  # when what has been indexed must be shown, if anything

    async def follow(self) -> None:
        """Follow the store until cancelled. While it is away, the last view stands."""
        while True:
            try:
                if not await self.outage.attempt(self._step):
                    await asyncio.sleep(0.5)
            except ChangesLost:
                self._cursor = None
            except Exception:
                log.exception("The site could not read the jobs, and will try again")
                self._cursor = None
                await asyncio.sleep(10)

    async def _step(self) -> None:
        if self._cursor is None:
            self._cursor = await self._start_again()
        wait = _LISTEN if self._due is None and not self._backlog else 0
        for change in await changes_after(self._store, self._cursor, wait=wait):
            for ref in change.touched:
                self._backlog.pop(ref, None)
                self._backlog[ref] = True
            self._cursor = change.id
        if self._backlog:
            await self._index_a_batch()
        if self._due is not None:
            await self._show(overdue=time.monotonic() > self._due)

    async def _start_again(self) -> str:
        cursor = await latest_change(self._store)
        self._backlog = dict.fromkeys(await open_refs(self._store), False)
        self.index = SearchIndex()
        self.indexed.clear()
        self._due = 0
        return cursor

    async def _index_a_batch(self) -> None:
        refs = list(islice(reversed(self._backlog), _BATCH))
        jobs = await open_jobs(self._store, refs)
        for ref in refs:
            if self._backlog.popitem()[1]:
                self.index.remove(ref)
        turn_began = time.monotonic()
        if self._due is None:
            self._due = turn_began + _LONGEST_DELAY
        for job in jobs:
            self.index.add(job)
            if time.monotonic() > turn_began + _SLICE:
                await asyncio.sleep(0)
                turn_began = time.monotonic()

    async def _show(self, *, overdue: bool) -> None:
        """Unless it is overdue, wait for a moment when the first page and the index agree."""
        if self._backlog and not overdue:
            return
        front = await read_page(self._store, self._page_size)
        if not overdue and await latest_change(self._store) != self._cursor:
            return
        await self.index.commit()
        self.front, self._due = front, None
        self.version += 1
        self.loaded.set()
        if not self._backlog:
            self._backlog = {}  # an emptied dict keeps its size
            self.indexed.set()
            await asyncio.sleep(0.1)  # lets a burst of writes gather into one commit
