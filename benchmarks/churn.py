"""A year of churn on a simulated clock: a million jobs fetched, pruned and posted at keep = 300."""

import argparse
import asyncio
import contextlib
import os
import tempfile
import time
from collections import deque
from unittest import mock

from aggregator.fetching.fetcher import open_fetcher
from aggregator.fetching.plan import Plan
from aggregator.prune import prune
from aggregator.store.connect import open_store
from aggregator.store.settings import StoreSettings
from benchmarks.adverts import Adverts, rss
from benchmarks.processes import megabytes
from publisher.publish import Publisher
from publisher.status import channel_statuses
from sources.durations import DAY
from sources.settings import Source
from tests.support.servers import RedisServer, WebServer

SOURCES = 20
DAYS = 365


async def link_is_gone(url):
    return False


async def simulate(store, server, jobs, clock):
    """Yields after each day. Half the sources are windows, and half close what they drop."""
    daily = -(-jobs // (DAYS * SOURCES))
    adverts = Adverts()
    items = {f"feed{n}": deque(maxlen=2 * daily) for n in range(SOURCES)}
    sources = {
        name: Source(name=name, type="feed", url=f"{server.url}/{name}", lists_all=n % 2 == 0)
        for n, name in enumerate(items)
    }
    plan, publisher = Plan(sources=sources, keep=300), Publisher(store, [], link_is_gone)
    async with open_fetcher(store, clock) as fetcher:
        for day in range(1, DAYS + 1):
            clock.now += DAY
            for name, listed in items.items():
                for n in range(daily):
                    at = clock.now - n * DAY / daily
                    listed.appendleft(adverts.item(server.url, f"{name}-{day}-{n}", at, brief=True))
                server.routes[f"/{name}"] = rss(listed)
                await fetcher.fetch(plan, name, None)
            server.requests.clear()
            await prune(store, plan, int(clock.now))
            with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):  # noqa: PTH123
                await publisher.drain()
            yield day, day * daily * SOURCES


class Clock:
    now = time.time() - DAYS * DAY

    def __call__(self):
        return self.now


async def main(jobs):
    clock = Clock()
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(folder) as redis,
        WebServer() as server,
        mock.patch("time.time", clock),
    ):
        async with open_store(StoreSettings(url=redis.url)) as store:
            print("| Day | Jobs so far | Posted | Keys | Redis memory | Process memory |")
            print("| --- " * 6 + "|")
            async for day, total in simulate(store, server, jobs, clock):
                if day % 60 == 0 or day == DAYS:
                    used = (await store.redis.info("memory"))["used_memory"] / 2**20
                    [console] = await channel_statuses(store, [], clock.now)
                    row = [day, f"{total:,}", f"{console.sent:,}", await store.redis.dbsize()]
                    row += [f"{used:.1f} MB", f"{megabytes(os.getpid()):.0f} MB"]
                    print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--jobs", type=int, default=1_000_000)
    asyncio.run(main(options.parse_args().jobs))
