"""Editing the board: each opening is a list of copies, shown as one job."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Self

import msgspec
from msgspec.structs import replace

from aggregator.hiding import REVISION, Hidden
from aggregator.job import Job, decode_job
from aggregator.merge import merge
from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.script import SCRIPTS, Script
from aggregator.store.values import batches, to_json
from aggregator.store.write import Conflict, Removal, Write

MOST_COPIES = 10

decode_copies = msgspec.json.Decoder(list[Job]).decode

_READ = Script(SCRIPTS / "read_openings.lua")


class Openings:
    """Some openings as they were read, and the edits to them that `stage` turns into a write."""

    def __init__(self, write: Write) -> None:
        self.announced = 0
        self._write = write
        self._copies: dict[str, list[Job]] = {}
        self._stored: dict[str, list[str]] = {}  # ref -> job, copies, stash, closed
        self._closed_by_employer: set[str] = set()
        self._edited: dict[str, Removal] = {}  # ref -> why it goes, should no copy be left
        self._news: set[str] = set()
        self._hidden = Hidden({})
        self._room = 0
        self._oldest = 0.0

    @classmethod
    async def read(cls, store: Store, write: Write, refs: Collection[str], keep: int = 0) -> Self:
        """Read `refs`, and make `write` fail if any of them changes before it."""
        self = cls(write)
        count, oldest, hidden, found = await store.run(_READ, refs=list(refs))
        self._room = keep - count
        self._oldest = float(oldest or "inf")
        self._hidden = Hidden(msgspec.json.decode(hidden))
        write.expect(Key.HIDDEN, REVISION, self._hidden.fields.get(REVISION))
        self._stored = {ref: stored for ref, *stored in found}
        for ref, (job, copies, stash, closed) in self._stored.items():
            if copies or stash:
                self._copies[ref] = decode_copies(copies or stash)
            elif job:
                self._copies[ref] = [decode_job(job)]
            if closed == "employer":
                self._closed_by_employer.add(ref)
        return self

    def copies(self, ref: str) -> list[Job]:
        return self._copies.get(ref, [])

    def has_place_for(self, ref: str, created_at: int) -> bool:
        """Whether a job of this date would outlive pruning, and so is worth normalising."""
        return ref in self._copies or self._room > 0 or created_at > self._oldest

    def put(self, ref: str, copy: Job, *, first: bool = False, announce: bool = False) -> None:
        """Add or replace a source's copy. The `first` copy starts the opening afresh."""
        if ref in self._closed_by_employer and not (first or copy.direct):
            return  # other boards go on listing a job after it is filled
        if copy.ref != ref and any(c.created_at > copy.created_at for c in self.copies(ref)):
            return  # copies share a date, so this is one of an earlier job that had the id
        if ref not in self._copies:
            self._room -= 1
            self._oldest = min(self._oldest, copy.created_at)
        others = [] if first else [c for c in self.copies(ref) if c.source != copy.source]
        ranked = sorted([*others, copy], key=lambda c: (not c.direct, c.ref != ref, c.source))
        self._copies[ref] = ranked[:MOST_COPIES]
        self._edited[ref] = "ended"
        if announce:
            self._news.add(ref)

    def drop(self, ref: str, copy_ref: str, why: Removal) -> None:
        """Remove one copy. If the employer closed it, the copies on other boards go too."""
        rest = [copy for copy in self.copies(ref) if copy.ref != copy_ref]
        if why == "withdrawn" and len(rest) == len(self.copies(ref)):
            return
        if why == "employer" and not any(copy.direct for copy in rest):
            rest = []
        self._copies[ref] = rest
        self._edited[ref] = "employer" if ref in self._closed_by_employer else why

    def end_at(self, ref: str, copy_ref: str, time: int | None) -> None:
        for copy in self.copies(ref):
            if copy.ref == copy_ref:
                self.put(ref, replace(copy, expires_at=time))

    def expire(self, ref: str, now: int) -> None:
        if any(copy.has_expired(now) for copy in self.copies(ref)):
            self.touch(ref)

    def touch(self, ref: str) -> None:
        """Have the opening judged again, as the time or what is hidden has changed."""
        if self.copies(ref):
            self._edited[ref] = "ended"

    def stage(self, now: int) -> None:
        for ref, why in self._edited.items():
            job, copies, stash, _ = self._stored.get(ref, ("", "", "", ""))
            self._write.expect_job(ref, job)
            self._write.expect(Key.COPIES, ref, copies)
            stashed = self._stage_opening(ref, why, now)
            if stash or stashed:
                self._write.expect(Key.STASH, ref, stash)
                self._write.set(Key.STASH, ref, stashed)

    def _stage_opening(self, ref: str, why: Removal, now: int) -> str:
        """Save or remove one opening, and return its copies as JSON if it is hidden."""
        copies = [copy for copy in self._copies[ref] if not copy.has_expired(now)]
        if not copies:
            self._write.remove(ref, why)
            return ""
        job = merge(ref, copies)
        merged = copies if job is not copies[0] else []
        if any(map(self._hidden.covers, [job, *merged])):
            self._write.remove(ref, "hidden")
            return to_json(copies)
        self._write.save(job, copies=merged, announce=ref in self._news)
        self.announced += ref in self._news
        return ""


async def edit_openings(
    store: Store, refs: Sequence[str], edit: Callable[[Openings, str], None], now: int
) -> None:
    for batch in batches(refs):
        while True:
            write = Write(store)
            openings = await Openings.read(store, write, batch)
            for ref in batch:
                edit(openings, ref)
            openings.stage(now)
            with suppress(Conflict):
                await write.commit()
                break
