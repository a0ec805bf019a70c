"""Taking jobs off the board: the expired, those of dropped sources, and all beyond `keep`."""

from dataclasses import dataclass
from datetime import UTC, datetime

from aggregator.ingest.intake import read_ledger
from aggregator.openings import Openings, edit_openings
from aggregator.plan import Plan, agreed_keep, name_sources
from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.write import Write
from sources.durations import DAY, HOUR

UNNAMED_FOR = HOUR
CHARTED_FOR = 90 * DAY


@dataclass(frozen=True)
class Pruning:
    cut: int
    expired: int
    retired: list[str]  # sources


async def prune(store: Store, plan: Plan, now: int) -> Pruning:
    await name_sources(store, plan, now)
    retired = await store.redis.zrangebyscore(store.key(Key.NAMED), "-inf", now - UNNAMED_FOR)
    for source in retired:
        await withdraw(store, source, now)
        await _forget_source(store, source)

    expired = await store.redis.zrangebyscore(store.key(Key.ENDING), "-inf", now)
    hidden = await store.redis.hkeys(store.key(Key.STASH))
    await edit_openings(store, [*expired, *hidden], lambda o, ref: o.expire(ref, now), now)

    await _trim_chart(store, now)
    return Pruning(await trim(store, plan.keep, now), len(expired), retired)


async def trim(store: Store, keep: int, now: int) -> int:
    """Leave the newest `keep`, and return how many went."""
    cut, keep = 0, await agreed_keep(store, keep, now)
    while pruned := await Write(store).commit(keep):
        cut += pruned
    return cut


async def withdraw(store: Store, source: str, now: int) -> None:
    """Take a source's jobs off the board. They have not closed, and its ledger stays."""
    ledger = await read_ledger(store, source)
    refs = list({entry.opening for entry in ledger.values()})

    def drop_ours(openings: Openings, ref: str) -> None:
        for copy in openings.copies(ref):
            if copy.source == source:
                openings.drop(ref, copy.ref, "withdrawn")

    await edit_openings(store, refs, drop_ours, now)


async def _forget_source(store: Store, source: str) -> None:
    for name in (Key.SOURCES, Key.OWNERS):
        await store.redis.hdel(store.key(name), source)
    # The name goes last, so that an interrupted run is finished by the next.
    for name in (Key.DUE, Key.CUT, Key.LEASES, Key.NAMED):
        await store.redis.zrem(store.key(name), source)


async def _trim_chart(store: Store, now: int) -> None:
    first = datetime.fromtimestamp(now - CHARTED_FOR, UTC).date().isoformat()
    if old := [day for day in await store.redis.hkeys(store.key(Key.DAILY)) if day < first]:
        await store.redis.hdel(store.key(Key.DAILY), *old)
