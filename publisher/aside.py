"""Posts that were rejected, expired or are in doubt, and what the operator can do with them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from aggregator.store.client import Store
from aggregator.store.values import to_json
from publisher import notices
from publisher.admission import lane_of
from publisher.delivery import Delivery, ref_of
from publisher.keys import PublisherKey, Stage
from publisher.outbox import Outbox

# A script sets these aside, and scripts don't edit records.
_REASONS = {Stage.EXPIRED: "it waited too long", Stage.UNKNOWN: "it was waiting in a backup"}


class SetAside(NamedTuple):
    channel: str
    stage: Stage
    id: str
    delivery: Delivery

    @property
    def ref(self) -> str:
        return ref_of(self.id)

    @property
    def state(self) -> str:
        """As `status` counts it, where a doubt is unknown even while it is being looked up."""
        return Stage.UNKNOWN if self.stage is Stage.CHECKING else self.stage

    @property
    def reason(self) -> str:
        return self.delivery.reason or _REASONS.get(self.stage, "")

    @property
    def text(self) -> str:
        """As it was sent; failing that, enough to recognise it by."""
        post, job = self.delivery.post, self.delivery.job
        return post.text if post else f"{job.title} {job.url}" if job else self.delivery.notice


async def set_aside(store: Store, channels: Sequence[str]) -> list[SetAside]:
    found = []
    for outbox in (Outbox(store, name) for name in channels):
        for stage in (Stage.REJECTED, Stage.EXPIRED, Stage.UNKNOWN, Stage.CHECKING):
            records = outbox.read(PublisherKey.RECORDS, await outbox.ids_at(stage))
            found += [SetAside(outbox.channel, stage, *record) async for record in records]
    return found


async def resend(store: Store, posts: Sequence[SetAside], now: float) -> int:
    return await _shift(store, [(post, _requeued(post, now)) for post in posts], now)


async def dismiss(store: Store, posts: Sequence[SetAside], now: float) -> int:
    return await _shift(store, [(post, {}) for post in posts], now)


def _requeued(post: SetAside, now: float) -> dict[str, Any]:
    old = post.delivery
    # What may have been posted is sent as it was, so that a service can drop the repeat.
    # Anything else is written afresh, in case the template was at fault.
    same = old.post if old.in_doubt else None
    new = replace(old, queued_at=now, resent=True, post=same, in_doubt=False, failures=0, reason="")
    lane = lane_of(old.job) if old.job else notices.LANE
    return {"ref": post.ref, "lane": lane, "record": to_json(new)}


async def _shift(store: Store, moves: list[tuple[SetAside, dict[str, Any]]], now: float) -> int:
    groups: dict[tuple[str, Stage], list[dict[str, Any]]] = {}
    for post, move in moves:
        groups.setdefault((post.channel, post.stage), []).append({"id": post.id, **move})
    shifts = [Outbox(store, name).shift(stage, each, now) for (name, stage), each in groups.items()]
    return sum([await shift for shift in shifts])
