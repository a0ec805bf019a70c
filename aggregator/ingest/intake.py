"""What the steps of one ingest share."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from aggregator.job import Job
from aggregator.ledger import Entry, Visit, decode_entry, listed_ids
from aggregator.normalize.normalizer import Normalizer
from aggregator.query import Query, matches
from aggregator.store.client import Store
from aggregator.store.cut import Cut, read_cut
from aggregator.store.keys import Key
from aggregator.store.leases import Lease
from aggregator.store.values import to_json
from aggregator.store.write import Write
from sources.listing import Listing
from sources.posting import Posting


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What the operator wants of a source's jobs."""

    normalize: Normalizer
    keep: int
    filter: Query | None = None
    # Fills in what costs a request per job. None means that it failed, for now.
    describe: Callable[[Posting], Awaitable[Posting | None]] | None = None


@dataclass
class Tally:
    unseen: int = 0  # ids
    new: list[int] = field(default_factory=list)  # the dates of new, wanted openings
    announced: int = 0
    closed: int = 0
    open: Mapping[str, int] = field(default_factory=dict)
    undescribed: int = 0


async def read_ledger(store: Store, source: str) -> dict[str, Entry]:
    stored = await store.redis.hgetall(store.key(Key.SEEN, source))
    return {id: decode_entry(text) for id, text in stored.items()}


@dataclass
class Intake:
    store: Store
    listing: Listing
    visit: Visit
    rules: Rules
    lease: Lease | None = None
    # Shared by a process's ingests, which would otherwise keep spoiling each other's writes.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    tally: Tally = field(init=False, default_factory=Tally)
    ledger: dict[str, Entry] = field(init=False)  # kept in step with the store
    taken: set[str] = field(init=False)  # the openings of the ids that are listed now

    async def read_ledger(self) -> None:
        self.ledger = await read_ledger(self.store, self.visit.source)
        listed = listed_ids(self.listing)
        self.taken = {entry.opening for id, entry in self.ledger.items() if id in listed}

    async def read_cut(self) -> Cut:
        return await read_cut(self.store, self.visit.source, self.rules.keep)

    def wants(self, job: Job) -> bool:
        return not self.rules.filter or matches(self.rules.filter, job, self.visit.now)

    def begin(self) -> Write:
        write = Write(self.store)
        if self.lease:
            write.expect(Key.OWNERS, self.lease.source, self.lease.token)
        return write

    async def commit(self, write: Write, entries: Mapping[str, Entry | None]) -> None:
        """Commit `write` together with its ledger entries. None deletes one."""
        key = Key.SEEN + self.visit.source
        for id, entry in entries.items():
            write.set(key, id, to_json(entry) if entry else None)
        await write.commit(self.rules.keep)
        for id, entry in entries.items():
            if entry:
                self.ledger[id] = entry
            else:
                del self.ledger[id]
