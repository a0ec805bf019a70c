"""Where `keep` cuts the board, and whether a source has jobs that belong above that line."""

import math

from msgspec import Struct

from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.script import SCRIPTS, Script

_READ = Script(SCRIPTS / "read_cut.lua")


class Cut(Struct, frozen=True):
    floor: float  # the date to beat for a place on the board
    newest_cut: float  # the date of the source's newest job that has none

    @property
    def leaves_gap(self) -> bool:
        return self.newest_cut > self.floor


async def read_cut(store: Store, source: str, keep: int) -> Cut:
    dates = await store.run(_READ, source=source, keep=keep)
    return Cut(*(float(date) if date else -math.inf for date in dates))


async def reset_cut(store: Store, source: str, dates: list[int]) -> None:
    if dates:
        await store.redis.zadd(store.key(Key.CUT), {source: max(dates)})
    else:
        await store.redis.zrem(store.key(Key.CUT), source)
