"""How soon a stored job reaches an idle channel, and what a claim costs as the queue grows.

python -m benchmarks.publishing [--posts 200] [--claims 1000]
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from aggregator.store.connect import open_store
from aggregator.store.settings import StoreSettings
from publisher.admission import admit
from publisher.keys import Stage
from publisher.moves import Move
from publisher.outbox import Outbox
from publisher.pace import Meter
from tests.support import loopback_only
from tests.support.fake_channels import FakeWebhook
from tests.support.jobs import make_job, save
from tests.support.program import Program
from tests.support.publishing import until
from tests.support.servers import RedisServer, WebServer, free_port

# As the private server is set up: each write is on disk before it is answered.
DURABLE = ("--appendonly", "yes", "--appendfsync", "always")


async def latencies(folder, posts):
    """From just before the job is written until the receiver has it, link check included."""
    with (
        RedisServer(folder, *DURABLE) as redis,
        FakeWebhook() as receiver,
        WebServer() as board,
        Program(folder, REDIS_URL=redis.url) as jobwire,
    ):
        # A link on loopback is checked only if a source has the same origin.
        board.routes["/feed"] = {"version": "https://jsonfeed.org/version/1.1", "items": []}
        source = f'[[sources]]\nname = "board"\ntype = "feed"\nurl = "{board.url}/feed"\n'
        jobwire.configure(f"[web]\nport = {free_port()}\n{source}{receiver.toml()}")
        jobwire.start("run")
        taken = []
        async with open_store(StoreSettings(url=redis.url)) as store:
            for id in range(posts + 1):
                board.routes[f"/{id}"] = "open"
                started = time.time()
                await save(store, make_job(id, url=f"{board.url}/{id}"), announce=True)
                await until(lambda id=id: len(receiver.posts) > id)
                taken.append(receiver.posts[-1].at - started)
                await asyncio.sleep(0.1)
        assert sum(request.path != "/feed" for request in board.requests) > posts
    return taken[1:]  # the first includes the daemon's start


async def claim_costs(folder, waiting, companies, claims):
    """Each claimed job is replaced, so that the same number always wait."""
    with RedisServer(folder) as redis:
        async with open_store(StoreSettings(url=redis.url)) as store:

            async def add(ids):
                jobs = [make_job(id, company=f"Firm{id % companies}") for id in ids]
                await save(store, *jobs, announce=True, keep=300)
                await admit(store, {"bench": ""})

            for start in range(0, waiting, 500):
                await add(range(start, min(start + 500, waiting)))
            outbox, taken = Outbox(store, "bench"), []
            assert (await outbox.count())[0] == waiting
            for turn in range(claims):
                started = time.perf_counter()
                claim = await outbox.claim(Stage.READY, turn, 9, time.time())
                taken.append(time.perf_counter() - started)
                await outbox.settle(claim, Move(None, 0, claim.delivery, Meter()), time.time())
                await add([waiting + turn])
    return taken


def row(label, seconds):
    median, p99 = statistics.median(seconds), statistics.quantiles(seconds, n=100)[98]
    print(f"| {label} | {median * 1000:.2f} | {p99 * 1000:.2f} |", flush=True)


def measure(work, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(work(Path(folder), *arguments))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--posts", type=int, default=200)
    parser.add_argument("--claims", type=int, default=1000)
    options = parser.parse_args()
    loopback_only.install()
    print("| Publishing | Median, ms | p99, ms |\n| --- | --- | --- |")
    row("Stored job to an idle channel", measure(latencies, options.posts))
    for waiting, companies in ((100, 10), (100_000, 10), (100_000, 100_000)):
        label = f"Claim, {waiting:,} waiting from {companies:,} companies"
        row(label, measure(claim_costs, waiting, companies, options.claims))


if __name__ == "__main__":
    main()
