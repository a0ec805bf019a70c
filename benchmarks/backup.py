"""Backs up and restores a full store, and notes how long each keeps Redis from other work.

python -m benchmarks.backup [--jobs 100000]
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

from aggregator.store.backup.restore import restore_backup
from aggregator.store.backup.save import save_backup
from aggregator.store.connect import open_store
from aggregator.store.jobs import count_jobs
from aggregator.store.keys import Key
from aggregator.store.settings import StoreSettings
from jobwire.commands.backups import board_scope
from tests.support.jobs import make_job, save

BATCH = 500


async def fill(store, jobs):
    """Jobs of 4 kB, each with entries the size of its ledger's and its three marks'."""
    for start in range(0, jobs, BATCH):
        ids = range(start, min(start + BATCH, jobs))
        await save(store, *(make_job(id, description="<p>Words</p>" * 330) for id in ids))
        await store.redis.hset(store.key(Key.SEEN, start), mapping=dict.fromkeys(ids, "x" * 150))
        marks = {f"{id:012}{n}": "x" * 150 for id in ids for n in range(3)}
        await store.redis.hset(store.key(Key.MARKS), mapping=marks)


async def measure(store, what, work):
    await store.redis.slowlog_reset()
    start = time.perf_counter()
    await work
    seconds = time.perf_counter() - start
    pause = max((entry["duration"] for entry in await store.redis.slowlog_get(128)), default=0)
    print(f"| {what} | {seconds:.1f} | {pause / 1e6:.2f} |")


async def main(jobs, folder):
    path, scope = folder / "board.backup", board_scope()
    async with open_store(StoreSettings(data_dir=folder / "data")) as store:
        await fill(store, jobs)
        print(f"| {jobs:,} jobs | Seconds | Longest pause of Redis, seconds |")
        print("| --- | ---: | ---: |")
        await measure(store, "backup", save_backup(store, scope, path))
        await measure(store, "restore --force", restore_backup(store, scope, path, replace=True))
        assert await count_jobs(store) == jobs
        print(f"\nThe file has {path.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--jobs", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args().jobs, Path(scratch)))
