"""The dry run: what a channel would post, in order. Changes nothing."""

from collections.abc import AsyncIterator
from itertools import chain
from operator import itemgetter

from msgspec.structs import replace

from aggregator.store.client import Store
from aggregator.store.jobs import waiting_jobs
from publisher.admission import lane_of, queueing_times, wants
from publisher.channels import open_channel
from publisher.delivery import Delivery
from publisher.keys import PublisherKey, Stage
from publisher.outbox import Outbox
from publisher.outcomes import Failure
from publisher.settings import ChannelSettings
from publisher.withdrawal import still_open


async def rehearse(
    store: Store, settings: ChannelSettings, now: float
) -> AsyncIterator[str | Failure]:
    """The text of each waiting post, or why it can't be written."""
    async with open_channel(store, settings) as channel:
        for delivery in await _in_order(store, settings, now):
            job = delivery.job and await still_open(store, delivery.job, now)
            if (delivery.job and not job) or delivery.is_stale(settings.max_age, now):
                continue
            try:
                with channel.failures():
                    await channel.prepare()
                    post = delivery.post or channel.compose(replace(delivery, job=job))
            except Failure as failure:
                yield type(failure)(f"{delivery.label}: {failure}")
            else:
                yield post.text


async def _in_order(store: Store, settings: ChannelSettings, now: float) -> list[Delivery]:
    outbox = Outbox(store, settings.name)
    lanes = {
        lane: await store.redis.lrange(outbox.key(PublisherKey.LANE, lane), 0, -1)
        for lane in await store.redis.lrange(outbox.key(PublisherKey.RING), 0, -1)
    }
    refs = list(chain.from_iterable(lanes.values()))
    queued = {ref: delivery async for ref, delivery in outbox.read(PublisherKey.QUEUED, refs)}
    new = await waiting_jobs(store)
    times = await queueing_times(store, [job.ref for job in new], now)
    for job, queued_at in zip(new, times, strict=True):
        if wants(settings.filter, job, now):
            if job.ref not in queued:
                lanes.setdefault(lane_of(job), []).append(job.ref)
            queued[job.ref] = Delivery.of(queued_at, job)
    if (served := await store.redis.hget(outbox.key(PublisherKey.STATE), "served")) in lanes:
        lanes[served] = lanes.pop(served)  # new lanes join the ring ahead of it
    ready = outbox.read(PublisherKey.RECORDS, await outbox.ids_at(Stage.READY))
    # Sorting by place in the lane is what turning the ring comes to.
    turns = sorted((pair for lane in lanes.values() for pair in enumerate(lane)), key=itemgetter(0))
    return [each async for _, each in ready] + [queued[ref] for _, ref in turns if ref in queued]
