"""What one config asks of the aggregator, and how it makes that known to other daemons."""

import math
import secrets
from collections.abc import Container
from dataclasses import dataclass, field

from aggregator.fetching.schedule import SourceState, make_due, read_state, read_states
from aggregator.ledger import digest
from aggregator.normalize.normalizer import Normalizer
from aggregator.query import Query, parse
from aggregator.query.tree import all_of
from aggregator.store.client import Store
from aggregator.store.cut import sources_with_gaps
from aggregator.store.keys import Key
from sources.durations import MINUTE
from sources.settings import Source

# A daemon that has not restated its plan for this long has stopped.
PRESENCE = MINUTE


@dataclass(frozen=True, kw_only=True)
class Plan:
    sources: dict[str, Source]
    keep: int
    filter: str = ""
    normalize: Normalizer = field(default_factory=Normalizer)
    tags: bytes = b""  # the contents of the operator's tags file
    token: str = field(default_factory=lambda: secrets.token_hex(8))

    def filter_of(self, source: Source) -> Query | None:
        queries = [parse(text) for text in (self.filter, source.filter) if text.strip()]
        return all_of(*queries) if queries else None

    def rules_of(self, source: Source) -> str:
        return digest([repr(source), self.filter, self.tags])

    def settings_of(self, source: Source) -> str:
        return digest([self.rules_of(source), self.keep])


async def name_sources(store: Store, plan: Plan, now: float) -> None:
    """Say that the plan's sources are still wanted, and schedule any that the store lacks."""
    if plan.sources:
        # Rounded, because Redis logs no write that changes nothing.
        minute = math.ceil(now / MINUTE) * MINUTE
        await store.redis.zadd(store.key(Key.NAMED), dict.fromkeys(plan.sources, minute))
        await store.redis.zadd(store.key(Key.DUE), dict.fromkeys(plan.sources, 0), nx=True)


async def adopt(store: Store, plan: Plan, now: float) -> dict[str, SourceState]:
    """Name the plan's sources, and make due at once those whose due time no longer holds."""
    await name_sources(store, plan, now)
    states = await read_states(store)

    def is_stale(source: Source, state: SourceState) -> bool:
        clock_went_back = (state.last_success or 0) > now + PRESENCE
        return clock_went_back or state.offline or state.settings != plan.settings_of(source)

    known = plan.sources.keys() & states.keys()
    await make_due(store, [name for name in known if is_stale(plan.sources[name], states[name])])
    return states


async def next_to_refill(store: Store, plan: Plan, among: Container[str], now: float) -> str | None:
    """The source to fetch out of turn, if any, to fill room that has opened on the board."""
    for name in await sources_with_gaps(store, await agreed_keep(store, plan.keep, now)):
        # A job site's default interval is what its terms allow, so it waits for its turn.
        if name in among and ((source := plan.sources[name]).every or source.service.direct):
            state = await read_state(store, name)
            if state.last_success and not (state.error or state.seems_empty):
                return name
    return None


async def hold_keep(store: Store, plan: Plan, now: float) -> None:
    """For the next minute, stop any process with a lower `keep` from pruning our jobs."""
    await store.redis.zadd(store.key(Key.KEEPS), {f"{plan.keep} {plan.token}": now})
    await store.redis.zremrangebyscore(store.key(Key.KEEPS), "-inf", now - PRESENCE)


async def release_keep(store: Store, plan: Plan) -> None:
    await store.redis.zrem(store.key(Key.KEEPS), f"{plan.keep} {plan.token}")


async def agreed_keep(store: Store, keep: int, now: float) -> int:
    held = await store.redis.zrangebyscore(store.key(Key.KEEPS), now - PRESENCE, now + PRESENCE)
    return max([keep, *(int(member.split()[0]) for member in held)])
