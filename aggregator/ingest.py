"""From one fetch's postings to the store: normalise, filter, find copies, write."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from aggregator import ledger
from aggregator.identity import Sighting, find_listing, shared_links, sight
from aggregator.job import Job
from aggregator.ledger import Arrival, Entry, Visit
from aggregator.marks import Marks
from aggregator.normalize.normalizer import Normalizer
from aggregator.openings import Openings
from aggregator.query import Query, matches
from aggregator.store.client import Store
from aggregator.store.cut import read_cut, reset_cut
from aggregator.store.jobs import on_board
from aggregator.store.keys import Key
from aggregator.store.leases import Lease
from aggregator.store.write import Conflict, Write, batches, to_json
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
    open: int = 0
    undescribed: int = 0


async def read_ledger(store: Store, source: str) -> dict[str, Entry]:
    stored = await store.redis.hgetall(store.key(Key.SEEN, source))
    return {id: ledger.decode_entry(text) for id, text in stored.items()}


@dataclass
class Ingest:
    store: Store
    listing: Listing
    visit: Visit
    rules: Rules
    lease: Lease | None = None
    # Shared by a process's ingests, which would otherwise keep spoiling each other's writes.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def run(self) -> Tally:
        self._tally = Tally()
        self._shared_links = shared_links(self.listing.postings)
        self._described: dict[str, Posting | None] = {}
        while True:
            try:
                await self._apply()
            except Conflict:
                # Someone else's write went through. Ours that did are in the ledger by now.
                if self.lease:
                    await self.lease.check(self.store)
            else:
                self._tally.open = ledger.open_count(self._ledger, self.visit)
                self._tally.undescribed = list(self._described.values()).count(None)
                return self._tally

    async def _apply(self) -> None:
        self._ledger = await read_ledger(self.store, self.visit.source)
        listed = ledger.listed_ids(self.listing)
        self._taken = {entry.opening for id, entry in self._ledger.items() if id in listed}
        # Arrivals go first, so that an id which replaces another takes over its listing.
        for arrivals in batches(ledger.arrivals(self.listing, self._ledger, self.visit)):
            await self._place(arrivals)
        leaving = ledger.departures(self.listing, self._ledger, self.visit)
        if self.visit.review:
            leaving = ledger.lingering(self._ledger, self.visit) | leaving
        for departures in batches(list(leaving.items())):
            await self._see_off(dict(departures))
        for ids in batches(ledger.forgotten(self._ledger, self.visit)):
            await self._forget(ids)
        await self._refill()

    async def _place(self, arrivals: Sequence[Arrival]) -> None:
        await self._describe(arrivals)
        # Without a filter, a job below the cut needs no normalising.
        jobs = {a.posting.id: self._normalize(a) for a in arrivals} if self.rules.filter else {}
        unwanted = {id for id, job in jobs.items() if not self._is_wanted(job)}
        sightings = {a.posting.id: self._sight(a) for a in arrivals if a.posting.id not in unwanted}
        async with self.turn:
            write = self._write()
            marks = await Marks.read(
                self.store,
                write,
                [mark for sighting in sightings.values() for mark in sighting.marks]
                + [mark for arrival in arrivals if arrival.was for mark in arrival.was.marks],
            )
            placed = [self._identify(a, sightings.get(a.posting.id), marks) for a in arrivals]
            refs = {entry.opening for a in placed for entry in (a.entry, a.was) if entry}
            openings = await Openings.read(self.store, write, refs, self.rules.keep)
            for arrival in placed:
                self._show(arrival, jobs.get(arrival.posting.id), openings, write)
            marks.stage()
            openings.stage(self.visit.now)
            await self._commit(write, {a.posting.id: a.entry for a in placed})
        self._tally.unseen += sum(arrival.is_new for arrival in arrivals)
        self._tally.new += [arrival.entry.created_at for arrival in placed if arrival.is_new]
        self._tally.announced += openings.announced

    def _identify(self, arrival: Arrival, sighting: Sighting | None, marks: Marks) -> Arrival:
        """The arrival with its opening settled. It stays new only if it is no copy."""
        entry, was = arrival.entry, arrival.was
        ref = self.visit.ref(arrival.posting.id)
        if was:
            marks.remove(ref, was.marks)
        if sighting is None:
            # A job that the filter drops bears no marks, or it would hide a wanted copy.
            entry = replace(entry, opening=ref, marks=(), filtered=True)
            return replace(arrival, entry=entry, is_new=False, is_news=False)
        if arrival.is_new or entry.filtered:
            candidates = marks.bearing(sighting.marks)
            if opening := find_listing(sighting, candidates, self._taken):
                date = min(other.created_at for other in candidates if other.listing == opening)
                entry = replace(entry, opening=opening, created_at=date)
                arrival = replace(arrival, is_new=False, is_news=False)
        self._taken.add(entry.opening)
        marks.add(replace(sighting, listing=entry.opening, created_at=entry.created_at))
        if self._described.get(arrival.posting.id, True) is None:
            entry = replace(entry, digest="")  # so that the next fetch tries again
        return replace(arrival, entry=replace(entry, marks=sighting.marks, filtered=False))

    def _show(self, arrival: Arrival, job: Job | None, openings: Openings, write: Write) -> None:
        entry, was = arrival.entry, arrival.was
        ref = self.visit.ref(arrival.posting.id)
        if was and (entry.filtered or was.opening != entry.opening):
            openings.drop(was.opening, ref, "withdrawn")
        if entry.filtered:
            return
        if entry.has_ended(self.visit.now):
            openings.end_at(entry.opening, ref, entry.ends_at)
        elif arrival.is_news or openings.has_place_for(entry.opening, entry.created_at):
            job = job or self._normalize(arrival)
            job.created_at, job.expires_at = entry.created_at, entry.ends_at
            openings.put(entry.opening, job, first=arrival.is_new, announce=arrival.is_news)
        else:
            write.cut(self.visit.source, entry.created_at)

    async def _see_off(self, entries: dict[str, Entry]) -> None:
        """Close, or set an end to, jobs that the source no longer lists."""
        now, service = self.visit.now, self.visit.service
        closed = 0
        async with self.turn:
            write = self._write()
            refs = {entry.opening for entry in entries.values()} - self._taken
            openings = await Openings.read(self.store, write, refs, self.rules.keep)
            for id, entry in entries.items():
                ref = self.visit.ref(id)
                if entry.filtered or entry.opening in self._taken:
                    continue
                if entry.has_ended(now):
                    filled = service.direct and service.lists_all
                    openings.drop(entry.opening, ref, "employer" if filled else "ended")
                    closed += 1
                elif all(
                    self._is_wanted(c) for c in openings.copies(entry.opening) if c.ref == ref
                ):
                    openings.end_at(entry.opening, ref, entry.ends_at)
                else:
                    openings.drop(entry.opening, ref, "withdrawn")
                    entries[id] = replace(entry, filtered=True)
            openings.stage(now)
            await self._commit(write, entries)
        self._tally.closed += closed

    async def _forget(self, ids: Sequence[str]) -> None:
        entries = {id: self._ledger.pop(id) for id in ids}
        async with self.turn:
            write = self._write()
            borne = (mark for entry in entries.values() for mark in entry.marks)
            marks = await Marks.read(self.store, write, borne)
            for id, entry in entries.items():
                marks.remove(self.visit.ref(id), entry.marks)
                write.set(Key.SEEN + self.visit.source, id, None)
                write.set(Key.CLOSED, entry.opening, None)
            marks.stage()
            await write.commit(self.rules.keep)

    async def _refill(self) -> None:
        """Bring back jobs that `keep` once cut, if the board has a place for them now."""
        cut = await read_cut(self.store, self.visit.source, self.rules.keep)
        if not cut.leaves_gap:
            return
        absent = [a for a in await self._absent() if a.entry.created_at > cut.floor]
        for arrivals in batches(absent[: self.rules.keep]):
            await self._place(arrivals)
        if self.visit.complete:
            floor = (await read_cut(self.store, self.visit.source, self.rules.keep)).floor
            # Any that are still absent above the floor are hidden or closed, not cut.
            dates = (a.entry.created_at for a in await self._absent())
            await reset_cut(self.store, self.visit.source, [at for at in dates if at <= floor])

    async def _absent(self) -> list[Arrival]:
        known = ledger.showable(self.listing, self._ledger, self.visit)
        shown = await on_board(self.store, [arrival.entry.opening for arrival in known])
        return [arrival for arrival in known if arrival.entry.opening not in shown]

    async def _describe(self, arrivals: Sequence[Arrival]) -> None:
        if not self.rules.describe:
            return
        floor = (await read_cut(self.store, self.visit.source, self.rules.keep)).floor
        for arrival in arrivals:
            needed = self.rules.filter or arrival.is_news or arrival.entry.created_at >= floor
            if needed and arrival.posting.id not in self._described:
                self._described[arrival.posting.id] = await self.rules.describe(arrival.posting)

    def _normalize(self, arrival: Arrival) -> Job:
        return self.rules.normalize(
            self._described.get(arrival.posting.id) or arrival.posting,
            source=self.visit.source,
            created_at=arrival.entry.created_at,
            direct=self.visit.service.direct,
        )

    def _sight(self, arrival: Arrival) -> Sighting:
        posting = arrival.posting
        shared = posting.url in self._shared_links
        return sight(self.visit.source, posting, arrival.entry.created_at, shared_link=shared)

    def _is_wanted(self, job: Job) -> bool:
        return not self.rules.filter or matches(self.rules.filter, job, self.visit.now)

    def _write(self) -> Write:
        write = Write(self.store)
        if self.lease:
            write.expect(Key.OWNERS, self.lease.source, self.lease.token)
        return write

    async def _commit(self, write: Write, entries: dict[str, Entry]) -> None:
        for id, entry in entries.items():
            write.set(Key.SEEN + self.visit.source, id, to_json(entry))
        await write.commit(self.rules.keep)
        self._ledger |= entries
