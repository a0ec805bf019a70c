"""Where `keep` cuts the board, and whether a source has jobs that belong above that line."""

import math
from typing import Self

from msgspec import Struct

from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.script import SCRIPTS, Script

_READ = Script(SCRIPTS / "cut.lua", SCRIPTS / "read_cut.lua")
_RESET = Script(SCRIPTS / "reset_cut.lua")


class Cut(Struct, frozen=True):
    floor: float  # the date to beat for a place on the board
    newest_cut: float  # the date of the source's newest job that has none

    @classmethod
    def of(cls, dates: list[str]) -> Self:
        return cls(*(float(date) if date else -math.inf for date in dates))

    @property
    def leaves_gap(self) -> bool:
        return self.newest_cut > self.floor


async def read_cut(store: Store, source: str, keep: int) -> Cut:
    return Cut.of(await store.run(_READ, source=source, keep=keep))


async def reset_cut(store: Store, source: str, dates: list[int], floor: float, keep: int) -> None:
    """Say that of the source's `dates`, newest first, all above `floor` were offered a place."""
    await store.run(_RESET, source=source, dates=dates, floor=floor, keep=keep)


async def sources_with_gaps(store: Store, keep: int) -> list[str]:
    """The sources whose cut jobs belong on the board, the one with the newest first."""
    floor = (await read_cut(store, "", keep)).floor
    names: list[str] = await store.redis.zrevrangebyscore(store.key(Key.CUT), "+inf", f"({floor}")
    return names
