"""The site over HTTP: `python -m benchmarks.site [--jobs N] [--seconds S]`. Needs wrk.

Runs `jobwire serve` on made-up jobs with 4 kB descriptions, first 300 and then 100,000.
"""

import argparse
import asyncio
import http.client
import itertools
import multiprocessing
import random
import re
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import brotli
import uvicorn

from aggregator.store.connect import open_store
from aggregator.store.settings import StoreSettings
from sources.posting import Salary
from tests.support.jobs import make_job, save
from tests.support.program import Program
from tests.support.servers import RedisServer, eventually, free_port, is_listening

BROWSER = {"Accept-Encoding": "gzip, br"}
LEVELS = ["", "Senior", "Junior", "Staff", "Lead", "Principal"]
SKILLS = ["Python", "Rust", "Go", "Java", "React", "Data", "Cloud", "Security", "Mobile", "Sales"]
ROLES = ["Engineer", "Developer", "Manager", "Analyst", "Designer", "Scientist", "Architect"]
PLACES = {"Berlin": "DE", "London": "GB", "New York": "US", "Warsaw": "PL", "Toronto": "CA"}
SYLLABLES = [first + last for first in "bcdfghklmnprstvw" for last in "aeiou"]
VOCABULARY = random.Random(0).sample(
    ["".join(parts) for parts in itertools.product(SYLLABLES, repeat=3)], 30_000
)
# As in real prose, a word's frequency falls with its rank: the first are in every job.
FREQUENCIES = list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def made_up_jobs(count):
    draw, now = random.Random(1), int(time.time())
    sentences = [
        " ".join(draw.choices(VOCABULARY, cum_weights=FREQUENCIES, k=14)) + "."
        for _ in range(min(count * 10, 200_000))
    ]
    for number in range(count):
        place, skills = draw.choice(list(PLACES)), draw.sample(SKILLS, 3)
        pay = draw.randrange(40, 220) * 1000
        yield make_job(
            f"{draw.getrandbits(64):x}",
            source=f"board{draw.randrange(200)}",
            title=f"{draw.choice(LEVELS)} {skills[0]} {draw.choice(ROLES)}".strip(),
            company=VOCABULARY[draw.randrange(5000)].title(),
            location=place,
            countries=[PLACES[place]],
            workplace=draw.choice(["remote", "hybrid", "onsite", None]),
            tags=skills,
            salary=Salary(pay, pay + 20_000, "USD", "year") if draw.random() < 0.4 else None,
            description="".join(f"<p>{' '.join(draw.sample(sentences, 4))}</p>" for _ in range(10)),
            created_at=now - number * 25,
        )


def searches(count):
    """Of each kind, `count` that differ from all others, so that no cache can answer."""
    draw = random.Random(2)

    def word():
        return VOCABULARY[draw.randrange(20, 3000)]

    def skill():
        return draw.choice(SKILLS)

    kinds = {
        "one word": word,
        "role": lambda: f"{draw.choice(LEVELS)} {skill()} {draw.choice(ROLES)}",
        "phrase": lambda: f'"{draw.choice(LEVELS[1:])} {skill()} {draw.choice(ROLES)}"',
        "unfinished word": lambda: f"{skill()} {word()[:4]}*",
        "filters": lambda: f"is:remote tag:{skill()} salary:>={draw.randrange(40, 200)}k",
        "either, without": lambda: f"({skill()} OR {skill()}) -{word()} from:europe",
        "nearly every job": lambda: f"-{word()}",
    }
    for kind, make in kinds.items():
        distinct = set()
        while len(distinct) < count:
            distinct.add(make())
        yield from ((kind, q) for q in sorted(distinct))


async def fill(url, jobs):
    async with open_store(StoreSettings(url=url)) as store:
        while batch := list(itertools.islice(jobs, 500)):
            await save(store, *batch)


def get(connection, path):
    connection.request("GET", path, headers=BROWSER)
    response = connection.getresponse()
    body = response.read()
    assert response.status == 200, (path, response.status)
    return body


def time_to_show(url, connection):
    asyncio.run(fill(url, iter([make_job("late", title="Latecomer")])))
    began = time.perf_counter()
    eventually(lambda: b"Latecomer" in brotli.decompress(get(connection, "/")))
    return time.perf_counter() - began


@contextmanager
def running_site(count):
    """Yields the port of the site once it is indexed, and figures on its start."""
    with tempfile.TemporaryDirectory() as name, RedisServer(name) as redis:
        asyncio.run(fill(redis.url, made_up_jobs(count)))
        port = free_port()
        with Program(Path(name), REDIS_URL=redis.url) as jobwire:
            jobwire.configure(f"[store]\nkeep = {count}\n[web]\nport = {port}\n")
            began, process = time.perf_counter(), jobwire.start("serve")
            eventually(lambda: is_listening(port))
            connection = http.client.HTTPConnection("127.0.0.1", port)
            get(connection, "/")
            first_page = time.perf_counter() - began
            change = time_to_show(redis.url, connection)
            get(connection, "/api/jobs?q=python&limit=1")
            indexed = time.perf_counter() - began
            time.sleep(3)  # segments merge
            memory = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)]))
            yield (
                port,
                f"{first_page:.1f} s, {change:.1f} s, {indexed:.1f} s, {memory / 1024:.0f} MB",
            )


def serve_bytes(port, body):
    headers = [(b"content-type", b"text/html"), (b"content-length", b"%d" % len(body))]

    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    uvicorn.run(app, port=port, lifespan="off", log_level="error", access_log=False)


@contextmanager
def bare_uvicorn(body):
    port = free_port()
    process = multiprocessing.Process(target=serve_bytes, args=(port, body))
    process.start()
    try:
        eventually(lambda: is_listening(port))
        yield port
    finally:
        process.terminate()
        process.join()


def rate(port, seconds):
    header = f"Accept-Encoding: {BROWSER['Accept-Encoding']}"
    command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "-H", header, f"http://127.0.0.1:{port}/"]
    report = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in report, report
    return float(re.search(r"Requests/sec:\s*([\d.]+)", report)[1])


def hardest_searches():
    """Phrases and beginnings of words that every job has, whose every use must be read."""
    for first, second in itertools.permutations(VOCABULARY[:6], 2):
        yield "worst case, a phrase of the commonest words", f'"{first} {second}"'
    for letter in sorted({word[0] for word in VOCABULARY}):
        yield "worst case, one letter and *", f"{letter}*"


def search_times(port, queries):
    connection, times = http.client.HTTPConnection("127.0.0.1", port), {}
    for kind, q in queries:
        began = time.perf_counter()
        get(connection, "/?" + urlencode({"q": q}))
        times.setdefault(kind, []).append((time.perf_counter() - began) * 1000)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--seconds", type=int, default=3, help="for each of nine runs of wrk")
    options = parser.parse_args()
    many = f"{options.jobs:,} jobs"
    with running_site(300) as (small, small_start), running_site(options.jobs) as (large, start):
        body = get(http.client.HTTPConnection("127.0.0.1", small), "/")
        with bare_uvicorn(body) as bare:
            ports = (bare, small, large)
            rounds = [[rate(port, options.seconds) for port in ports] for _ in range(3)]
        times = search_times(large, searches(150))
        times["all of the kinds above"] = [*itertools.chain(*times.values())]
        times |= search_times(large, hardest_searches())
    bare_rate, small_rate, large_rate = map(statistics.median, zip(*rounds, strict=True))
    rows = {
        "Front page, compressed": f"{len(body) / 1000:.1f} kB",
        "Bare uvicorn, the same bytes": f"{bare_rate:,.0f} a second",
        "Front page, 300 jobs": f"{small_rate:,.0f} a second, {small_rate / bare_rate:.0%} of bare",
        f"Front page, {many}": f"{large_rate:,.0f} a second, {large_rate / bare_rate:.0%} of bare",
        "First page, then a change shown, whole index, memory: 300 jobs": small_start,
        f"First page, then a change shown, whole index, memory: {many}": start,
    }
    for kind, taken in times.items():
        p99 = statistics.quantiles(taken, n=100, method="inclusive")[98]
        figures = f"median {statistics.median(taken):.1f} ms, p99 {p99:.1f} ms"
        rows[f"Uncached search page with counts, {many}: {kind}"] = figures
    print("| Measure | Result |\n| --- | --- |")
    for measure, result in rows.items():
        print(f"| {measure} | {result} |")


if __name__ == "__main__":
    main()
