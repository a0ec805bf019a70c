"""One channel's deliveries in Redis."""

import secrets
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from aggregator.store.client import Store
from aggregator.store.script import SCRIPTS, Script
from aggregator.store.values import batches, to_json
from publisher.delivery import Delivery, decode_delivery
from publisher.keys import PublisherKey, Stage
from publisher.moves import Move
from publisher.pace import WORK, Meter, Snapshot

_SCRIPTS = Path(__file__).parent / "scripts"


def outbox_script(name: str, *helpers: Path) -> Script:
    shared = (SCRIPTS / "clock.lua", *helpers, _SCRIPTS / "outbox.lua")
    return Script(*shared, _SCRIPTS / f"{name}.lua", keys=[PublisherKey])


_LOOK = outbox_script("look")
_COUNT = outbox_script("count")
_CLAIM = outbox_script("claim")
_ADVANCE = outbox_script("advance")
_UNQUEUE = outbox_script("unqueue")
_SHIFT = outbox_script("shift")


class Claim(NamedTuple):
    """The lease on a channel, and the one delivery that its holder is working on."""

    token: str
    id: str
    delivery: Delivery


class Outbox:
    def __init__(self, store: Store, channel: str, max_per_day: int | None = None) -> None:
        self.store = store
        self.channel = channel
        self._common = {"channel": channel, "max_per_day": max_per_day}

    def key(self, name: PublisherKey, part: str = "") -> str:
        return self.store.key(name, f"{self.channel}:{part}" if part else self.channel)

    async def look(self, now: float) -> Snapshot:
        turn, leased_for, meter, last, capping, due = await self._run(_LOOK, stages=WORK, now=now)
        return Snapshot(
            turn=int(turn),
            leased_for=float(leased_for),
            meter=msgspec.json.decode(meter, type=Meter),
            due={stage: float(at) for stage, at in zip(WORK, due, strict=True) if at},
            last_post_at=float(last),
            capping_post_at=float(capping),
        )

    async def count(self) -> tuple[int, dict[Stage, int], dict[str, str]]:
        """How many deliveries are in lanes, how many at each stage, and the counters."""
        in_lanes, sizes, state = await self._run(_COUNT, stages=list(Stage))
        counters = dict(zip(state[::2], state[1::2], strict=True))
        return in_lanes, dict(zip(Stage, sizes, strict=True)), counters

    async def claim(self, stage: Stage, turn: int, lease: float, now: float) -> Claim | None:
        token = secrets.token_hex(8)
        reply = await self._run(_CLAIM, stage=stage, turn=turn, token=token, lease=lease, now=now)
        return Claim(token, reply[0], decode_delivery(reply[1])) if reply else None

    async def renew(self, claim: Claim, lease: float) -> bool:
        return bool(await self._run(_ADVANCE, token=claim.token, lease=lease))

    async def begin(self, claim: Claim, move: Move, lease: float, now: float) -> bool:
        """Record a send before it is made. False if the lease has passed to someone else."""
        args = {"token": claim.token, "move": _packed(move), "lease": lease, "now": now}
        return bool(await self.store.run_durably(_ADVANCE, **self._common, **args))

    async def settle(self, claim: Claim, move: Move, now: float) -> bool:
        """Make the last move and end the lease. False if it had passed to someone else."""
        args = {"token": claim.token, "move": _packed(move), "lease": 0, "now": now}
        return bool(await self._run(_ADVANCE, **args))

    async def wait_for_work(self, seconds: float) -> None:
        await self.store.redis.blpop([self.key(PublisherKey.WAKE)], timeout=seconds)

    async def queued_refs(self, before: float) -> list[str]:
        return list(
            await self.store.redis.zrangebyscore(self.key(PublisherKey.AGES), "-inf", before)
        )

    async def ids_at(self, stage: Stage) -> list[str]:
        return list(await self.store.redis.zrange(self.key(PublisherKey.STAGE, stage), 0, -1))

    async def read(
        self, table: PublisherKey, fields: Sequence[str]
    ) -> AsyncIterator[tuple[str, Delivery]]:
        """Those that still exist: by ref from QUEUED, or by id from RECORDS."""
        for batch in batches(fields):
            records = await self.store.redis.hmget(self.key(table), batch)
            for field, record in zip(batch, records, strict=True):
                if record:
                    yield field, decode_delivery(record)

    async def unqueue(
        self, refs: Sequence[str], to: Stage | None, before: float, now: float
    ) -> int:
        args = {"to": to, "before": before, "now": now}
        return sum([await self._run(_UNQUEUE, refs=batch, **args) for batch in batches(refs)])

    async def shift(self, stage: Stage, deliveries: Sequence[dict[str, Any]], now: float) -> int:
        args = {"stage": stage, "now": now}
        return sum([await self._run(_SHIFT, deliveries=b, **args) for b in batches(deliveries)])

    async def _run(self, script: Script, **args: Any) -> Any:
        return await self.store.run(script, **self._common, **args)


def _packed(move: Move) -> dict[str, Any]:
    return {
        "to": move.to,
        "at": move.at,
        "record": to_json(move.delivery),
        "meter": to_json(move.meter),
        "slot": move.slot,
        "count": move.count,
    }
