"""Shortcuts for running the publisher inside a test."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from aggregator.store.keys import Key
from aggregator.store.write import Write
from publisher.pace import Timing
from publisher.publish import Publisher
from publisher.status import channel_statuses
from tests.support.jobs import make_job, save

# The lease stays long: only tests of a lapse shorten it, so that a busy machine causes none.
QUICK = Timing(look_up=0.01, retry=0.005, blocked=0.01, longest_pause=0.05, patience=2)


def on(*services):
    """Run a test with each of `services` as its `fake`."""
    return pytest.mark.parametrize("fake", services, indirect=True, ids=lambda each: each.type)


async def never_gone(url):
    return False


def publisher(store, *channels, link_is_gone=never_gone, **timing):
    return Publisher(store, channels, link_is_gone, QUICK._replace(**timing))


async def drain(store, *channels, **options):
    return await publisher(store, *channels, **options).drain()


async def queue(store, *ids, **fields):
    jobs = [make_job(id, **fields) for id in ids]
    await save(store, *jobs, announce=True)
    return jobs


async def hide(store, term):
    write = Write(store)
    write.set(Key.HIDDEN, term, term)
    write.remove(term, "hidden")
    await write.commit(100_000)


async def counts(store, channel):
    """Those of the channel's counts that are not zero."""
    [status] = await channel_statuses(store, [channel], time.time())
    names = ("queued", "sent", "rejected", "expired", "unknown", "dropped", "retracted")
    return {name: getattr(status, name) for name in names if getattr(status, name)}


def ids(texts):
    """The ids of the made-up jobs that `texts` announce."""
    return [text.split()[1] for text in texts]


@asynccontextmanager
async def running(publisher):
    stop = asyncio.Event()
    task = asyncio.create_task(publisher.run(stop))
    try:
        yield
    finally:
        stop.set()
        await task


async def until(check):
    async with asyncio.timeout(40):
        while not check():
            await asyncio.sleep(0.005)
