"""From one fetch's postings to the store: normalise, filter, find copies, write."""

from aggregator import ledger
from aggregator.ingest.arriving import Placer
from aggregator.ingest.intake import Intake, Rules, Tally
from aggregator.ingest.leaving import forget, see_off, withdraw
from aggregator.ingest.refill import refill
from aggregator.store.values import batches
from aggregator.store.write import Conflict

__all__ = ["Intake", "Rules", "Tally", "ingest", "withdraw"]


async def ingest(intake: Intake) -> Tally:
    placer = Placer(intake)
    while True:
        try:
            await _apply(intake, placer)
        except Conflict:
            # Someone else's write went through. Those of ours that did are in the ledger by now.
            if intake.lease:
                await intake.lease.check(intake.store)
        else:
            intake.tally.open = ledger.open_counts(intake.ledger, intake.visit)
            return intake.tally


async def _apply(intake: Intake, placer: Placer) -> None:
    await intake.read_ledger()
    listing, entries, visit = intake.listing, intake.ledger, intake.visit
    # Arrivals go first, so that an id which replaces another takes over its opening.
    for arrivals in batches(ledger.arrivals(listing, entries, visit)):
        await placer.place(arrivals)
    for departures in batches(list(ledger.departures(listing, entries, visit).items())):
        await see_off(intake, dict(departures))
    for ids in batches(ledger.forgotten(entries, visit)):
        await forget(intake, ids)
    await refill(intake, placer)
