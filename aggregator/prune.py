"""Taking jobs off the board: the expired, those of dropped sources, and all beyond `keep`."""

from dataclasses import dataclass

from aggregator.fetching.plan import Plan, agreed_keep, name_sources
from aggregator.ingest import withdraw
from aggregator.openings import edit_openings
from aggregator.store.client import Store
from aggregator.store.daily import forget_old_days
from aggregator.store.keys import Key
from aggregator.store.write import Write
from sources.durations import HOUR

UNNAMED_FOR = HOUR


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

    await forget_old_days(store, now)
    return Pruning(await trim(store, plan.keep, now), len(expired), retired)


async def trim(store: Store, keep: int, now: int) -> int:
    """Leave the newest `keep`, and return how many went."""
    cut, keep = 0, await agreed_keep(store, keep, now)
    while pruned := await Write(store).commit(keep):
        cut += pruned
    return cut


async def _forget_source(store: Store, source: str) -> None:
    for name in (Key.SOURCES, Key.OWNERS):
        await store.redis.hdel(store.key(name), source)
    # The name goes last, so that an interrupted run is finished by the next.
    for name in (Key.DUE, Key.CUT, Key.LEASES, Key.NAMED):
        await store.redis.zrem(store.key(name), source)
