"""One author followed by every reader: the hybrid timeline beside pure fan-out, over HTTP.

python -m benchmarks.timelines [--readers 100000] [--requests 3000]
"""

import argparse
import asyncio
import http.client
import random
import statistics
import tempfile
import time
from pathlib import Path

from aggregator.readers import follows, logins, posts, worker
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.timelines import read_timeline
from aggregator.readers.topics import Topic
from aggregator.store.connect import open_store
from aggregator.store.settings import StoreSettings
from tests.support import loopback_only
from tests.support.jobs import make_job, save
from tests.support.program import Program
from tests.support.readers import Guest
from tests.support.servers import RedisServer, eventually, free_port, is_listening

STAR = "1"
STAR_POSTS = 5
VISITORS = 300  # these follow 50 readers and 3 searches each; the others follow 5 readers
SKILLS = ["python", "rust", "design", "sales", "nursing", "welding", "finance", "support"]
DESIGNS = {"Hybrid (default)": ReaderSettings().fan_out_limit, "Pure fan-out": 10**9}


def seed_readers(redis, count, now):
    """Written straight to the keys: hashing this many passwords would take hours."""
    authors = range(2, count // 100 + 52)
    pipeline = redis.pipeline(transaction=False)
    for id in range(1, count + 1):
        name = f"reader{id}"
        pipeline.hset(f"user:{id}", mapping={"username": name, "password": "-", "auth": ""})
        pipeline.hset("users", name, id).hset("readers:names", name, id)
        pipeline.zadd("users_by_time", {name: now})
        followed = {1, *random.sample(authors, 50 if id <= VISITORS else 5)} - {id}
        pipeline.zadd(f"following:{id}", dict.fromkeys(followed, now))
        for author in followed:
            pipeline.zadd(f"followers:{author}", {id: now - count + id})
        if id % 1000 == 0:
            pipeline.execute()
    pipeline.set("next_user_id", count).execute()
    return authors


async def seed_timelines(store, authors, now):
    settings, visitors = ReaderSettings(), [str(id) for id in range(1, VISITORS + 1)]
    for user in visitors:
        for skill in random.sample(SKILLS, 3):
            await follows.follow_topic(store, settings, user, Topic.search(skill), now)
    text = "<p>" + "All about the role. " * 200 + "</p>"
    jobs = [
        make_job(id, title=random.choice(SKILLS), description=text, created_at=now - 300 + id)
        for id in range(300)
    ]
    await save(store, *jobs)
    for number, author in enumerate(authors):
        moment = now - 300 + 300 * number / len(authors)
        await posts.create_post(store, settings, str(author), "We are hiring. " * 8, moment)
    await worker.drain(store, settings)
    return [await logins.log_in(store, user, "-", now) for user in visitors]


async def star_posts(store, address, token):
    """Seconds until a post is on its last follower's timeline, and until no push is left."""
    async with Guest(address) as star:
        star.cookies["jobwire"] = token
        action, fields = await star.form("/home", "/home")
        started = time.perf_counter()
        await star.post(action, data=fields | {"body": "Big news"}, follow_redirects=False)
    id = await store.redis.get("next_post_id")
    # Fan-out ends with the earliest follower.
    assert (await read_timeline(store, home="2")).items[0].id == id
    readable = time.perf_counter() - started
    while await store.redis.exists("readers:tasks"):
        await asyncio.sleep(0.005)
    return readable, time.perf_counter() - started


async def count_lists_with_latest_post(store, readers):
    """Also checks, on a sample of all readers, that the post heads their timelines."""
    id = await store.redis.get("next_post_id")
    for user in random.sample(range(1, readers + 1), VISITORS):
        assert (await read_timeline(store, home=str(user))).items[0].id == id
    pipeline = store.redis.pipeline(transaction=False)
    for user in range(1, readers + 1):
        pipeline.lindex(f"posts:{user}", 0)
    return (await pipeline.execute()).count(id)


def home_latencies(port, tokens, requests):
    connection, seconds = http.client.HTTPConnection("127.0.0.1", port), []
    for token in random.choices(tokens, k=requests + 100):
        started = time.perf_counter()
        connection.request("GET", "/home", headers={"Cookie": f"jobwire={token}"})
        page = connection.getresponse().read()
        seconds.append(time.perf_counter() - started)
        assert b"Big news" in page and b'rel="next"' in page  # a full page
    connection.close()
    return seconds[100:]


async def measure(store, server, folder, limit, tokens, options):
    port = free_port()
    with Program(folder, REDIS_URL=server.url) as jobwire, server.client() as redis:
        jobwire.configure(
            f"[web]\nport = {port}\n[readers]\nenabled = true\nfan_out_limit = {limit}"
        )
        jobwire.start("serve")
        eventually(lambda: is_listening(port))
        redis.slowlog_reset()
        address = f"http://127.0.0.1:{port}"
        times = [await star_posts(store, address, tokens[0]) for _ in range(STAR_POSTS)]
        stall = max((entry["duration"] for entry in redis.slowlog_get(-1)), default=0)
        pushed = await count_lists_with_latest_post(store, options.readers)
        cuts = statistics.quantiles(home_latencies(port, tokens, options.requests), n=100)
    readable, settled = map(max, zip(*times, strict=True))
    return {
        f"A post is on every timeline (worst of {STAR_POSTS})": f"{readable * 1000:,.0f} ms",
        "All its pushes are done": f"{settled * 1000:,.0f} ms",
        "Lists written for it": f"{pushed:,}",
        "Longest Redis call meanwhile": f"{stall / 1000:.1f} ms",
        "`/home`, median": f"{cuts[49] * 1000:.1f} ms",
        "`/home`, p99": f"{cuts[98] * 1000:.1f} ms",
    }


async def main(folder, options):
    now = int(time.time()) - 1
    slowlog = ("--slowlog-log-slower-than", "100", "--slowlog-max-len", "100000")
    with RedisServer(folder, *slowlog) as server, server.client() as redis:
        async with open_store(StoreSettings(url=server.url)) as store:
            tokens = await seed_timelines(store, seed_readers(redis, options.readers, now), now)
            # From here on as the private server: each write is on disk before it is answered.
            redis.config_set("appendfsync", "always", "appendonly", "yes")
            eventually(lambda: not redis.info("persistence")["aof_rewrite_in_progress"])
            # Pure fan-out goes first, or it would begin by catching up on what the hybrid skipped.
            columns = {
                name: await measure(store, server, folder, limit, tokens, options)
                for name, limit in reversed(DESIGNS.items())
            }
    print(f"| {options.readers:,} readers | {' | '.join(DESIGNS)} |\n| --- | ---: | ---: |")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(columns[name][row] for name in DESIGNS)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=100_000, help=f"at least {VISITORS}")
    parser.add_argument("--requests", type=int, default=3000)
    loopback_only.install()
    random.seed(1)
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(main(Path(name), parser.parse_args()))
