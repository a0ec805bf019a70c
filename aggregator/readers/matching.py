"""Filing jobs under the companies and searches that they match."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from msgspec import Struct

from aggregator.job import Job
from aggregator.readers import lua
from aggregator.readers.keys import ReaderKey
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.topics import Topic, TopicSet, followed_topics
from aggregator.store.changes import START, Change, ChangesLost, changes_after, latest_change
from aggregator.store.client import Store
from aggregator.store.jobs import newest_jobs, open_jobs, open_refs
from aggregator.store.values import batches

RECENT_JOBS = 2000  # how far back a topic's first follower is filled in
_READ_AT_ONCE = 500
_WRITE_AT_ONCE = 100
_LEASE_SECONDS = 10


class _Filing(Struct):
    ref: str
    add: list[str]
    drop: list[str]


class _Overtaken(Exception):
    """Another worker has dealt with these changes."""


class Matching:
    def __init__(self, store: Store, settings: ReaderSettings) -> None:
        self._store = store
        self._settings = settings

    async def follow_changes(self, worker: str | None = None) -> bool:
        """Deal with the next changes, and return whether there were any.

        Workers that give their token take turns, so that each job is matched once. Every write
        checks the cursor, so one that outlasts its turn stops as soon as another has moved on.
        """
        cursor = await self._store.redis.get(self._store.key(ReaderKey.CURSOR)) or START
        try:
            changes = await changes_after(self._store, cursor)
        except ChangesLost:
            changes = None
        if changes == [] or (worker and not await self._take_turn(worker)):
            return False
        with suppress(_Overtaken):
            await (self._apply(changes, cursor) if changes else self._start_again(cursor))
        return True

    async def fill_in(self, topic: Topic) -> None:
        """File the recent jobs under a topic that has just been followed."""
        topics, filings = TopicSet([topic]), []
        async for job in newest_jobs(self._store, RECENT_JOBS):
            if ids := await _match(topics, job):
                filings.append(_Filing(job.ref, ids, []))
            if len(filings) == lua.HOME_LENGTH:
                break
        # Oldest first, so that the jobs of one second come out in the board's order.
        await self._file(filings[::-1])

    async def match_all(self, cursor: str | None = None) -> None:
        """Match every stored job afresh, and forget those that are gone."""
        topics = await followed_topics(self._store)
        refs = dict.fromkeys(await self._store.redis.hkeys(self._store.key(ReaderKey.FILED)))
        if topics.ids:
            refs |= dict.fromkeys(await open_refs(self._store))
        await self._match_refs(topics, list(refs), cursor)

    async def _take_turn(self, worker: str) -> bool:
        lease = self._store.key(ReaderKey.MATCHER)
        holder = await self._store.redis.set(lease, worker, nx=True, get=True, ex=_LEASE_SECONDS)
        return holder in (None, worker)

    async def _apply(self, changes: list[Change], cursor: str) -> None:
        # Topics are read after the changes: one that is newer finds these jobs by `fill_in`.
        topics = await followed_topics(self._store)
        refs = dict.fromkeys(ref for each in changes for ref in each.touched)
        await self._match_refs(topics, list(refs), cursor)
        await self._write([], cursor, changes[-1].id)

    async def _start_again(self, cursor: str) -> None:
        latest = await latest_change(self._store)
        await self.match_all(cursor)
        await self._write([], cursor, latest)

    async def _match_refs(self, topics: TopicSet, refs: list[str], cursor: str | None) -> None:
        for batch in batches(refs, _READ_AT_ONCE):
            filings = self._filings(topics, batch)
            await self._file([filing async for filing in filings], cursor)

    async def _filings(self, topics: TopicSet, refs: Sequence[str]) -> AsyncIterator[_Filing]:
        jobs = {job.ref: job for job in await open_jobs(self._store, refs if topics.ids else [])}
        filed = await self._store.redis.hmget(self._store.key(ReaderKey.FILED), refs)
        for ref, filing in zip(refs, filed, strict=True):
            add = await _match(topics, jobs[ref]) if ref in jobs else []
            if add or filing:
                drop = topics.ids.intersection((filing or "").split()).difference(add)
                yield _Filing(ref, add, list(drop))

    async def _file(self, filings: list[_Filing], cursor: str | None = None) -> None:
        """Write in batches that are too small to stall Redis."""
        batch, size = [], 0
        for filing in filings:
            batch.append(filing)
            size += 1 + len(filing.add) + len(filing.drop)
            if size >= _WRITE_AT_ONCE or filing is filings[-1]:
                await self._write(batch, cursor, cursor)
                batch, size = [], 0

    async def _write(
        self, filings: Sequence[_Filing], cursor: str | None, done: str | None
    ) -> None:
        limit = self._settings.fan_out_limit
        if not await self._store.run(
            lua.FILE_JOBS, jobs=filings, cursor=cursor, done=done, fan_out_limit=limit
        ):
            raise _Overtaken


async def _match(topics: TopicSet, job: Job) -> list[str]:
    await asyncio.sleep(0)  # pages are served by the same event loop
    return topics.matching(job, time.time())
