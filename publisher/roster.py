"""The channels that any config names, so that daemons with different configs serve them all."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from aggregator.store.client import Store
from aggregator.store.values import to_json
from publisher.keys import PublisherKey, Stage
from publisher.outbox import Outbox, outbox_script
from publisher.settings import ChannelSettings, or_console
from sources.durations import DAY, MINUTE

SERVED_FOR = 10 * MINUTE  # after a running config last named the channel
KEPT_FOR = 90 * DAY

_FORGET = outbox_script("forget")


class Entry(Struct):
    filter: str
    named_at: float
    configured: bool  # as opposed to the console that stands in for no channels


async def enrol(store: Store, channels: Sequence[ChannelSettings], now: float) -> None:
    """Note that `channels` are in use, and delete those that have long been out of use."""
    entries = {c.name: to_json(Entry(c.filter, now, bool(channels))) for c in or_console(channels)}
    await store.redis.hset(store.key(PublisherKey.ROSTER), mapping=entries)
    for name, entry in (await read_roster(store)).items():
        if entry.named_at < now - KEPT_FOR:
            await store.run(_FORGET, channel=name, entry=to_json(entry), stages=list(Stage))


async def left_behind(
    store: Store, channels: Sequence[ChannelSettings], now: float
) -> dict[str, int]:
    """How many posts wait in each channel that was in use today, but is not among `channels`."""
    ours, waiting = {channel.name for channel in or_console(channels)}, {}
    for name, entry in (await read_roster(store)).items():
        if name not in ours and entry.named_at > now - DAY:
            in_lanes, at, _ = await Outbox(store, name).count()
            waiting[name] = in_lanes + at[Stage.READY]
    return {name: count for name, count in waiting.items() if count}


async def read_roster(store: Store) -> dict[str, Entry]:
    entries = await store.redis.hgetall(store.key(PublisherKey.ROSTER))
    return {name: msgspec.json.decode(entry, type=Entry) for name, entry in entries.items()}


async def audience(store: Store, channels: Sequence[ChannelSettings], now: float) -> dict[str, str]:
    """The filter of each channel that a new job is offered to, ours or another daemon's."""
    theirs = {
        name: entry.filter
        for name, entry in (await read_roster(store)).items()
        if entry.configured and entry.named_at > now - SERVED_FOR
    }
    return theirs | {channel.name: channel.filter for channel in or_console(channels)}
