"""How daemons share the fetching: a lease per source, and turns at each host."""

import secrets
from collections.abc import Collection, Mapping

from msgspec import Struct

from aggregator.store.client import Store
from aggregator.store.cut import Cut
from aggregator.store.keys import Key
from aggregator.store.script import SCRIPTS, Script

LEASE_SECONDS = 20

_CLOCK = SCRIPTS / "clock.lua"
_CLAIM = Script(_CLOCK, SCRIPTS / "cut.lua", SCRIPTS / "claim_source.lua")
_RENEW = Script(_CLOCK, SCRIPTS / "renew_sources.lua")
_FINISH = Script(SCRIPTS / "finish_source.lua")
_RESERVE = Script(_CLOCK, SCRIPTS / "reserve_host.lua")


class Busy(Exception):
    """Another process is fetching the source."""


class LeaseLost(Exception):
    """We stalled, and another process took the source over."""


class Lease(Struct, frozen=True):
    """Running out costs nothing by itself: writes fail only once there is a new owner."""

    source: str
    token: str
    state: str  # the source's state when it was claimed, as JSON
    cut: Cut  # likewise

    async def check(self, store: Store) -> None:
        if await store.redis.hget(store.key(Key.OWNERS), self.source) != self.token:
            raise LeaseLost

    async def finish(self, store: Store, state: str, due: float, days: Mapping[str, int]) -> None:
        await store.run(
            _FINISH, source=self.source, token=self.token, state=state, due=due, days=days
        )


async def claim(store: Store, source: str, due_by: float | None, keep: int) -> Lease | None:
    """Lease the source if it is due by then, or in any case with no `due_by`."""
    token = secrets.token_hex(8)
    answer, *found = await store.run(
        _CLAIM, source=source, token=token, due_by=due_by, keep=keep, seconds=LEASE_SECONDS
    )
    if answer == "busy":
        raise Busy
    return Lease(source, token, found[0], Cut.of(found[1])) if found else None


async def renew(store: Store, leases: Collection[Lease], seconds: float = LEASE_SECONDS) -> None:
    if leases:
        tokens = {lease.source: lease.token for lease in leases}
        await store.run(_RENEW, tokens=tokens, seconds=seconds)


async def reserve_host(store: Store, host: str, gap: float, pause: float) -> float:
    return float(await store.run(_RESERVE, host=host, gap=gap, pause=pause))
