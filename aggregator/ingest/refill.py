"""Bringing back jobs that `keep` once cut, when the board has a place for them again."""

from aggregator import ledger
from aggregator.ingest.arriving import Placer
from aggregator.ingest.intake import Intake
from aggregator.store.cut import reset_cut
from aggregator.store.jobs import on_board
from aggregator.store.write import batches


async def refill(intake: Intake, placer: Placer) -> None:
    cut = await intake.read_cut()
    if not cut.leaves_gap:
        return
    missing = [each for each in await _absent(intake) if each.entry.created_at > cut.floor]
    for arrivals in batches(missing):
        await placer.place(arrivals)
        if (await intake.read_cut()).floor >= arrivals[-1].entry.created_at:
            break
    if intake.visit.complete:
        floor = (await intake.read_cut()).floor
        # Any that are still absent above the floor are hidden or closed, not cut.
        dates = (arrival.entry.created_at for arrival in await _absent(intake))
        await reset_cut(intake.store, intake.visit.source, [at for at in dates if at <= floor])


async def _absent(intake: Intake) -> list[ledger.Arrival]:
    known = ledger.showable(intake.listing, intake.ledger, intake.visit)
    shown = await on_board(intake.store, [arrival.entry.opening for arrival in known])
    return [arrival for arrival in known if arrival.entry.opening not in shown]
