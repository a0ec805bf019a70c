"""What becomes of the jobs that a source no longer lists."""

from collections.abc import Sequence

from msgspec.structs import replace

from aggregator.ingest.intake import Intake, read_ledger
from aggregator.ingest.marks import Marks
from aggregator.ledger import Entry, decode_entry
from aggregator.openings import Openings, edit_openings
from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.write import Removal, Write
from sources.settings import RESERVED_NAME


async def see_off(intake: Intake, entries: dict[str, Entry]) -> None:
    """Close them or, if the source is only a window on its jobs, set the day they end."""
    visit, closed = intake.visit, 0
    filled = visit.service.direct and visit.service.lists_all
    ours = {id: e for id, e in entries.items() if not e.filtered and e.opening not in intake.taken}
    async with intake.turn:
        write = intake.begin()
        openings = await Openings.read(intake.store, write, {e.opening for e in ours.values()})
        for id, entry in ours.items():
            ref = visit.ref(id)
            if entry.has_ended(visit.now):
                why: Removal = "employer" if filled else "ended"
                # Pruning drops an opening's copies, so finding no other proves nothing.
                alone = all(job.ref == ref for job in openings.copies(entry.opening))
                if not filled and alone and await _is_open_elsewhere(intake, write, entry):
                    why = "withdrawn"
                openings.drop(entry.opening, ref, why)
                closed += 1
            elif all(intake.wants(job) for job in openings.copies(entry.opening) if job.ref == ref):
                openings.end_at(entry.opening, ref, entry.ends_at)
            else:
                openings.drop(entry.opening, ref, "withdrawn")
                entries[id] = replace(entry, filtered=True)
        openings.stage(visit.now)
        await intake.commit(write, entries)
    intake.tally.closed += closed


async def _is_open_elsewhere(intake: Intake, write: Write, entry: Entry) -> bool:
    """Whether another source's ledger has the opening open. `write` fails if that changes."""
    store, visit = intake.store, intake.visit
    marks = await Marks.read(store, write, entry.marks)
    for ref in {seen.ref for seen in marks.bearing(entry.marks) if seen.opening == entry.opening}:
        source, _, id = ref.partition(":")
        if source == visit.source or not await _is_in_use(store, source):
            continue
        stored = await store.redis.hget(store.key(Key.SEEN, source), id)
        write.expect(Key.SEEN + source, id, stored)
        if stored and not decode_entry(stored).has_ended(visit.now):
            return True
    return False


async def _is_in_use(store: Store, source: str) -> bool:
    """The ledger of a source that has left the config stays, but is no longer kept true."""
    return source == RESERVED_NAME or bool(await store.redis.zscore(store.key(Key.NAMED), source))


async def forget(intake: Intake, ids: Sequence[str]) -> None:
    entries = {id: intake.ledger[id] for id in ids}
    async with intake.turn:
        write = intake.begin()
        borne = (mark for entry in entries.values() for mark in entry.marks)
        marks = await Marks.read(intake.store, write, borne)
        for id, entry in entries.items():
            marks.remove(intake.visit.ref(id), entry.marks)
            write.set(Key.CLOSED, entry.opening, None)
        marks.stage()
        await intake.commit(write, dict.fromkeys(ids))


async def withdraw(store: Store, source: str, now: int) -> None:
    """Take a source's jobs off the board. They have not closed, and its ledger stays."""
    ledger = await read_ledger(store, source)
    refs = list({entry.opening for entry in ledger.values()})

    def drop_ours(openings: Openings, ref: str) -> None:
        for copy in openings.copies(ref):
            if copy.source == source:
                openings.drop(ref, copy.ref, "withdrawn")

    await edit_openings(store, refs, drop_ours, now)
