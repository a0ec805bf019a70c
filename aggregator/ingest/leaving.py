"""What becomes of the jobs that a source no longer lists."""

from collections.abc import Sequence

from msgspec.structs import replace

from aggregator.ingest.intake import Intake, read_ledger
from aggregator.ingest.marks import Marks
from aggregator.ledger import Entry
from aggregator.openings import Openings, edit_openings
from aggregator.store.client import Store
from aggregator.store.keys import Key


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
                openings.drop(entry.opening, ref, "employer" if filled else "ended")
                closed += 1
            elif all(intake.wants(job) for job in openings.copies(entry.opening) if job.ref == ref):
                openings.end_at(entry.opening, ref, entry.ends_at)
            else:
                openings.drop(entry.opening, ref, "withdrawn")
                entries[id] = replace(entry, filtered=True)
        openings.stage(visit.now)
        await intake.commit(write, entries)
    intake.tally.closed += closed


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
