"""What a source, a job and a reader each take in Redis, from which larger boards can be sized."""

import asyncio
import random
import tempfile
import time
from pathlib import Path

from aggregator.readers import accounts, follows, logins, posts, worker
from aggregator.readers.settings import ReaderSettings
from aggregator.store.connect import open_store
from aggregator.store.settings import StoreSettings
from benchmarks.boards import Boards
from benchmarks.processes import JOBWIRE, seconds
from tests.support.servers import RedisServer

SOURCES, JOBS = 200, 100
READERS, FOLLOWS, POSTS = 1000, 20, 15  # enough posts to fill every timeline


def fetch(folder, url, boards, keep):
    Path(folder, "config.toml").write_text(f'[store]\nurl = "{url}"\nkeep = {keep}\n{boards}')
    seconds([JOBWIRE, "fetch", "--force"], folder)


async def add_readers(url):
    settings, now, chance = ReaderSettings(), time.time(), random.Random(1)
    hashed = "x" * 97  # as long as an Argon2 hash
    async with open_store(StoreSettings(url=url)) as store:
        users = [await accounts.create_account(store, f"r{n}", hashed, now) for n in range(READERS)]
        for user in users:
            await logins.log_in(store, user, hashed, now)
            for author in set(chance.sample(users, FOLLOWS)) - {user}:
                await follows.follow_reader(store, user, author, now)
        for n, user in enumerate(users * POSTS):
            await posts.create_post(store, settings, user, "We are hiring. " * 8, now + n)
        await worker.drain(store, settings)


def main():
    boards = Boards(SOURCES, JOBS).config()
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as server:
        redis = server.client()

        def growth(work):
            before = redis.info("memory")["used_memory"]
            work()
            return (redis.info("memory")["used_memory"] - before) / 1000

        def cpu(work):
            before = redis.info("cpu")
            work()
            after = redis.info("cpu")
            return 1000 * sum(after[k] - before[k] for k in ("used_cpu_sys", "used_cpu_user"))

        def fetch_keeping(keep):
            return lambda: fetch(folder, server.url, boards, keep)

        print("| In Redis | Cost |\n| --- | --- |")
        print(f"| An id that is remembered | {growth(fetch_keeping(1)) / SOURCES / JOBS:.2f} kB |")
        print(f"| A fetch that gets a 304 | {cpu(fetch_keeping(1)) / SOURCES:.2f} ms of CPU |")
        stored = growth(fetch_keeping(SOURCES * JOBS)) / SOURCES / JOBS
        print(f"| A job on the board, with 4 kB of description | {stored:.1f} kB more |")
        reader = growth(lambda: asyncio.run(add_readers(server.url))) / READERS
        print(f"| A reader with {FOLLOWS} follows and {POSTS} posts | {reader:.1f} kB |")


if __name__ == "__main__":
    main()
