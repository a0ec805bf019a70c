"""Jobs that have closed or been hidden: they leave the queues, and their posts are deleted."""

import time
from collections.abc import Collection, Sequence

from aggregator.hiding import read_hidden
from aggregator.job import Job
from aggregator.store.client import Store
from aggregator.store.jobs import closed_among, is_closed, open_jobs
from aggregator.store.keys import Key
from publisher.delivery import ref_of
from publisher.keys import PublisherKey, Stage
from publisher.outbox import Outbox
from publisher.settings import ChannelSettings


async def still_open(store: Store, job: Job, now: float) -> Job | None:
    """The job with its latest edits, or None if it should no longer be announced."""
    [stored] = await open_jobs(store, [job.ref]) or [job]
    reused = stored.created_at != job.created_at and stored.title != job.title
    ended = stored.expires_at is not None and stored.expires_at <= now
    if reused or ended or await is_withdrawn(store, stored, closing_counts=True):
        return None
    return stored


async def is_withdrawn(store: Store, job: Job, *, closing_counts: bool) -> bool:
    if closing_counts and await is_closed(store, job.ref):
        return True
    return (await read_hidden(store)).covers(job)


async def withdraw_closed(
    store: Store, settings: ChannelSettings, refs: Collection[str] | None = None
) -> None:
    """Act on those of `refs` that are closed; by default on all that the channel holds."""
    outbox, now = Outbox(store, settings.name), time.time()
    queued = await outbox.queued_refs(now) if refs is None else list(refs)
    await outbox.unqueue(await closed_among(store, queued), None, now, now)
    if settings.retract:
        ids = [id for id in await outbox.ids_at(Stage.POSTED) if refs is None or ref_of(id) in refs]
        closed = set(await closed_among(store, [ref_of(id) for id in ids]))
        await retract(outbox, [id for id in ids if ref_of(id) in closed])


async def withdraw_hidden(store: Store, settings: ChannelSettings) -> None:
    if not await store.redis.exists(store.key(Key.HIDDEN)):
        return
    outbox, now, hidden = Outbox(store, settings.name), time.time(), await read_hidden(store)

    async def covered(table: PublisherKey, fields: Sequence[str]) -> list[str]:
        deliveries = outbox.read(table, fields)
        return [field async for field, each in deliveries if each.job and hidden.covers(each.job)]

    refs = await covered(PublisherKey.QUEUED, await outbox.queued_refs(now))
    await outbox.unqueue(refs, None, now, now)
    await retract(outbox, await covered(PublisherKey.RECORDS, await outbox.ids_at(Stage.POSTED)))


async def retract(outbox: Outbox, ids: Sequence[str]) -> None:
    moves = [{"id": id, "to": Stage.RETRACTING} for id in ids]
    await outbox.shift(Stage.POSTED, moves, time.time())
