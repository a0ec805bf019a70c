"""How each channel is doing."""

from collections.abc import Sequence

from msgspec import Struct

from aggregator.store.client import Store
from aggregator.store.jobs import waiting_jobs
from aggregator.store.keys import Key
from publisher.keys import Stage
from publisher.outbox import Outbox
from publisher.pace import next_post
from publisher.settings import ChannelSettings, or_console


class ChannelStatus(Struct, kw_only=True):
    name: str
    type: str
    queued: int  # all that waits, in jobs:new too
    sent: int
    rejected: int  # this and the next two fall when the operator resends or dismisses
    expired: int
    unknown: int  # unresolved doubts, also those that are still being looked up
    dropped: int  # closed or hidden while they waited
    retracted: int
    retracting: int
    spent: float  # dollars this month
    budget: float | None
    blocked: str | None  # why the channel is paused until someone acts; not for the public
    error: str | None  # the last failure, if nothing has been sent since; not for the public
    last_post_at: int | None
    next_post_at: int | None  # if a limit holds the next post back
    held_by: str | None  # that limit


async def channel_statuses(
    store: Store, channels: Sequence[ChannelSettings], now: float
) -> list[ChannelStatus]:
    channels = or_console(channels)
    new = await _count_new(store, channels, now)
    return [await _status(store, each, new[each.name], now) for each in channels]


async def _count_new(
    store: Store, channels: Sequence[ChannelSettings], now: float
) -> dict[str, int]:
    """How many of `jobs:new` each channel wants."""
    count = await store.redis.llen(store.key(Key.NEW))
    if not count or not any(channel.filter for channel in channels):
        return {channel.name: count for channel in channels}
    from publisher.admission import wants  # slow to import

    jobs = await waiting_jobs(store)
    return {each.name: sum(wants(each.filter, job, now) for job in jobs) for each in channels}


async def _status(store: Store, settings: ChannelSettings, new: int, now: float) -> ChannelStatus:
    outbox = Outbox(store, settings.name, settings.max_per_day)
    snapshot = await outbox.look(now)
    in_lanes, at, counters = await outbox.count()
    on_its_way = at[Stage.SENDING] if snapshot.leased_for else 0
    meter = snapshot.meter
    next_post_at, limit = next_post(snapshot, settings, now)

    def total(stage: Stage) -> int:
        return at[stage] + int(counters.get(f"forgotten:{stage}", 0))

    return ChannelStatus(
        name=settings.name,
        type=settings.type,
        queued=new + in_lanes + at[Stage.READY] + on_its_way,
        sent=int(counters.get("sent", 0)),
        rejected=total(Stage.REJECTED),
        expired=total(Stage.EXPIRED),
        unknown=total(Stage.UNKNOWN) + at[Stage.CHECKING] + at[Stage.SENDING] - on_its_way,
        dropped=int(counters.get("dropped", 0)),
        retracted=int(counters.get("retracted", 0)),
        retracting=at[Stage.RETRACTING],
        spent=meter.spent_in(now),
        budget=settings.budget,
        blocked=meter.error if meter.blocked_account == settings.account else None,
        error=meter.error or None,
        last_post_at=int(snapshot.last_post_at) if snapshot.last_post_at > 0 else None,
        next_post_at=int(next_post_at) if limit else None,
        held_by=limit or None,
    )
