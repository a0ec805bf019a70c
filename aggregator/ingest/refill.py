"""Bringing back jobs that `keep` once cut, when the board has a place for them again."""

from aggregator import ledger
from aggregator.ingest.arriving import Placer
from aggregator.ingest.intake import Intake
from aggregator.store.cut import reset_cut
from aggregator.store.jobs import shown_with
from aggregator.store.values import batches


async def refill(intake: Intake, placer: Placer) -> None:
    cut = await intake.read_cut()
    if not cut.leaves_gap:
        return
    source, floor = intake.visit.source, cut.floor
    known = ledger.showable(intake.listing, intake.ledger, intake.visit)
    above = [arrival for arrival in known if arrival.entry.created_at > floor]
    shown = await shown_with(intake.store, source, [arrival.entry.opening for arrival in above])
    for arrivals in batches([each for each in above if each.entry.opening not in shown]):
        await placer.place(arrivals)
        floor = max(floor, (await intake.read_cut()).floor)
        if floor >= arrivals[-1].entry.created_at:
            break
    if intake.visit.complete:
        # Any that are still absent above the floor are hidden or closed, not cut.
        dates = [arrival.entry.created_at for arrival in known]
        await reset_cut(intake.store, source, dates, floor, intake.rules.keep)
