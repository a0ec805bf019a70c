"""The crash run: two publishers post to every channel while they are killed and services fail.

    python -m benchmarks.crashes [--jobs 1000] [--kills 100] [--seed 1]

The publishers are real processes with shortened leases and waits. The fakes of X and Mastodon
have their own guards against repeats turned off, so that those can hide none.
"""

import argparse
import asyncio
import random
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from aggregator.store.connect import open_store
from jobwire.config import load_config
from publisher.aside import set_aside
from publisher.pace import Timing
from publisher.publish import Publisher
from publisher.status import channel_statuses
from tests.support import loopback_only
from tests.support.children import start_child
from tests.support.fake_channels import FAKES
from tests.support.fake_channels.base import FAULTS
from tests.support.jobs import make_job, save
from tests.support.servers import RedisServer

FAULT_RATE = 0.1
RECOVERING = ("x", "bluesky", "mastodon", "webhook")
TIMING = Timing(lease=2, look_up=0.5, retry=0.01, blocked=0.1, longest_pause=0.5)


class Result(NamedTuple):
    channel: str
    faults: int
    killed_mid_send: int
    posted: int
    doubled: int
    in_doubt: int
    lost: int  # neither posted nor shown as in doubt
    miscounted: int  # how far `status` is from accounting for every job

    @property
    def holds(self):
        excused = 0 if self.channel in RECOVERING else self.in_doubt
        return not (self.doubled or self.lost or self.miscounted or self.in_doubt - excused)


class Publishers:
    def __init__(self, folder):
        self.folder = folder
        self.processes = [self._start(), self._start()]

    def kill_one(self, chance):
        victim = self.processes.pop(chance.randrange(2))
        victim.kill()
        victim.wait()
        self.processes.append(self._start())

    async def watch(self, seconds):
        """Wait, and fail if a publisher has ended by itself."""
        await asyncio.sleep(seconds)
        alive = all(process.poll() is None for process in self.processes)
        assert alive, (self.folder / "log").read_text()[-2000:]

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self):
        config, root = self.folder / "config.toml", Path(__file__).parent.parent
        command = [sys.executable, "-m", "benchmarks.crashes", "--publish", config]
        with (self.folder / "out").open("a") as out, (self.folder / "log").open("a") as log:
            return start_child(command, stdout=out, stderr=log, cwd=root)


async def crash_run(folder, jobs, kills, seed):
    chance, faults = random.Random(seed), Counter()
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(folder))
        fakes = [stack.enter_context(service()) for service in FAKES]
        tables = [f'[store]\nurl = "{redis.url}"\n[[channels]]\nname = "console"\ntype = "console"']
        for fake in fakes:
            fake.refuses_duplicates = fake.honours_keys = False
            fake.on_post = _misbehaviour(random.Random(f"{seed} {fake.type}"), faults, fake.type)
            tables.append(fake.toml(min_gap="0s", max_per_day=10_000))
        (folder / "config.toml").write_text("\n".join(tables))
        config = load_config(folder / "config.toml")
        stack.callback((publishers := Publishers(folder)).close)

        async with open_store(config.store) as store:

            async def statuses():
                return await channel_statuses(store, config.channels, time.time())

            def attempts():
                return sum(len(fake.attempts) for fake in fakes)

            for kill in range(kills):
                ids = range(jobs * kill // kills, jobs * (kill + 1) // kills)
                # The kill comes at a random point in the posting of these jobs.
                moment = attempts() + chance.randint(1, max(1, len(ids) * len(fakes) - 7))
                new = [make_job(id, company=f"Firm{chance.randrange(20)}") for id in ids]
                await save(store, *new, announce=True)
                async with asyncio.timeout(120):
                    while attempts() < moment and ids:
                        await publishers.watch(0.002)
                await publishers.watch(chance.uniform(0, 0.01))
                publishers.kill_one(chance)

            async with asyncio.timeout(600):
                while not await _is_settled(store, await statuses()):
                    await publishers.watch(0.1)
            texts = {fake.type: fake.texts for fake in fakes}
            texts["console"] = (folder / "out").read_text().splitlines()
            log = (folder / "log").read_text()
            return [
                await _judge(store, status, texts[status.name], jobs, faults[status.name], log)
                for status in await statuses()
            ]


def _misbehaviour(chance, faults, name):
    def on_post(request):
        time.sleep(chance.uniform(0, 0.02))  # a wider moment for a kill to land in
        if chance.random() >= FAULT_RATE:
            return None
        faults[name] += 1
        return chance.choice(FAULTS)

    return on_post


async def _is_settled(store, statuses):
    """Nothing waits, and no doubt is still being looked into."""
    if any(status.queued for status in statuses):
        return False
    shown = await set_aside(store, [status.name for status in statuses])
    return sum(status.unknown for status in statuses) == sum(p.stage == "unknown" for p in shown)


async def _judge(store, status, texts, jobs, faults, log):
    posted = Counter(int(text.split()[1]) for text in texts)
    shown = [post for post in await set_aside(store, [status.name]) if post.stage == "unknown"]
    doubts = {int(post.delivery.job.source_id) for post in shown}
    return Result(
        channel=status.name,
        faults=faults,
        killed_mid_send=len(re.findall(rf"(?m)^{status.name}: \S+ its publisher stopped", log)),
        posted=len(posted),
        doubled=len(texts) - len(posted),
        in_doubt=len(doubts),
        lost=len(set(range(jobs)) - set(posted) - doubts),
        miscounted=abs(jobs - status.sent - status.unknown),
    )


async def _publish(path):
    async def link_is_gone(url):
        return False

    config = load_config(path)
    async with open_store(config.store) as store:
        await Publisher(store, config.channels, link_is_gone, TIMING).run(asyncio.Event())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--publish", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    loopback_only.install()
    if options.publish:
        return asyncio.run(_publish(options.publish))
    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(crash_run(Path(folder), options.jobs, options.kills, options.seed))
    print(f"{options.jobs:,} jobs, {options.kills} SIGKILLs, seed {options.seed}\n")
    headings = [name.replace("_", " ").capitalize() for name in Result._fields]
    for row in (headings, ["---"] * len(headings), *results):
        print(f"| {' | '.join(map(str, row))} |")
    return 0 if all(result.holds for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
