"""Every command and page on a small and a large store, and `preview` of every type of source.

    python -m benchmarks.commands [stores|types]

Commands are whole processes, run once each. CPU time, in brackets, leaves Redis out.
"""

import json
import re
import resource
import sys
import tempfile
import time
from html import escape
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

from benchmarks.adverts import Adverts
from benchmarks.boards import Boards
from benchmarks.processes import JOBWIRE, seconds, start
from tests.sources.samples import SAMPLES, as_bytes
from tests.support.servers import RedisServer, WebServer, eventually, free_port, is_listening

STORES = {"300 jobs, 20 sources": (20, 15), "100,000 jobs, 2,000 sources": (2000, 50)}
BODIES = {"50 kB": 50_000, "13 MB": 13_000_000}
# Where a type keeps its description, if not in "description".
TEXT_KEYS = {"greenhouse": "content", "ashby": "descriptionHtml", "jobicy": "jobDescription"}
ID_KEYS = {"id", "shortcode", "guid", "slug"}


def timed(folder, *arguments):
    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = cpu()
    return f"{seconds([JOBWIRE, *arguments], folder):.2f} s ({cpu() - before:.2f})"


def commands(boards, job):
    """Each as (label, arguments), in an order in which each has work to do."""
    for line in ("status", "check", "prune", "list", "list --json", "list --limit 5"):
        yield f"`{line}`", line.split()
    for query in ("engineer", "tag:rust from:europe", "nowhere"):
        yield f"`list --limit 5 {query}`", ["list", "--limit", "5", query]
    yield "`publish --dry-run`, a job a source", ["publish", "--dry-run"]
    yield "`publish` them to the console", ["publish"]
    yield "`announce`", ["announce", job["ref"]]
    yield "`submit`", ["submit", f"{boards.urls[0]}/cook", "--title=Cook", "--company=Acme"]
    for by, what in [("ref", job["ref"]), ("URL", job["url"]), ("company", job["firm"])]:
        yield f"`hide` by {by}", ["hide", what]
        yield f"`unhide` by {by}", ["unhide", what]
    yield "`preview NAME`", ["preview", "feed0"]
    yield "`add URL`", ["add", f"{boards.urls[0]}0"]  # the same feed by another address
    yield "`export`", ["export", "public"]


def pages(folder, job):
    """The first request for each, which no cache can answer, once the index is built."""
    port, fetch = free_port(), build_opener(ProxyHandler({})).open
    began = time.perf_counter()
    with start([JOBWIRE, "serve", "--port", str(port)], folder) as site:
        try:
            eventually(lambda: is_listening(port))
            fetch(f"http://127.0.0.1:{port}/api/jobs?q=nowhere").read()
            yield "`serve`, until all is searchable", f"{time.perf_counter() - began:.2f} s"
            paths = [
                "/",
                "/?q=engineer",
                "/rss",
                "/api/jobs",
                "/status",
                "/metrics",
                "/sitemap.xml",
            ]
            own = f"/jobs/{job['source']}/{quote(job['source_id'], safe='')}"
            for label, path in [*zip(paths, paths, strict=True), ("/jobs/SOURCE/ID", own)]:
                began = time.perf_counter()
                fetch(f"http://127.0.0.1:{port}{path}").read()
                yield f"`{label}`", f"{1000 * (time.perf_counter() - began):.0f} ms"
        finally:
            site.terminate()


def on_store(sources, jobs):
    boards = Boards(sources, jobs)
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as server:
        store = f'[store]\nurl = "{server.url}"\nkeep = {sources * jobs}\n'
        Path(folder, "config.toml").write_text(store + boards.config())
        yield "`fetch`, the first", timed(folder, "fetch")
        boards.add_a_job_to_each()
        yield "`fetch`, a new job a source", timed(folder, "fetch", "--force")
        redis = server.client()
        job = json.loads(redis.get(redis.zrevrange("jobs", 0, 0)[0]))
        job |= {"ref": f"{job['source']}:{job['source_id']}", "firm": f"company:{job['company']}"}
        for label, arguments in commands(boards, job):
            yield label, timed(folder, *arguments)
        yield from pages(folder, job)


def grown(kind, size, texts):
    """The type's sample reply, with its job repeated under new ids until it has `size` bytes."""
    sample = SAMPLES[kind][0]
    if isinstance(sample, str):
        head, job, tail = re.match(
            r"(?s)(.*?)(<(?:item|position)>.*</\w+>)(\s*</[cw].*)", sample
        ).groups()
        job = re.sub(r"(?s)<description>.*</description>", "", job)
        job = job.replace("</item>", "<description>TEXT</description></item>")

        def copy(n, text):
            filled = job.replace("TEXT", escape(f"Ely, UK\n{text}")).replace("<p>A</p>", text)
            return re.sub(r"(?<=[>/])1(?=<)", str(n), filled)
    else:
        jobs = sample
        if isinstance(sample, dict):
            jobs = next(value for value in sample.values() if isinstance(value, list))
        job = jobs[0 if kind == "hackernews" else -1]
        head, tail = json.dumps(sample).replace(json.dumps(jobs), "[\0]").split("\0")

        def copy(n, text):
            if kind == "hackernews":
                text = {"text": job["text"] + text}
            else:
                text = {TEXT_KEYS.get(kind, "description"): text}
            own = job | text | {key: str(n) for key in ID_KEYS & job.keys()}
            return "," * (n > 1) + re.sub(r'/1(?=/?")', f"/{n}", json.dumps(own))

    copies = []
    while size > 0:
        copies.append(copy(len(copies) + 1, texts[len(copies) % len(texts)]))
        size -= len(copies[-1])
    return as_bytes(head + "".join(copies) + tail)


def previews(size):
    adverts = Adverts()
    texts = [adverts.description() for _ in range(3500)]
    with tempfile.TemporaryDirectory() as folder, WebServer() as server:
        for kind in SAMPLES:
            server.routes = {"/jobs": grown(kind, size, texts)}
            source = f'[[sources]]\nname = "a"\ntype = "{kind}"\nurl = "{server.url}/jobs"'
            Path(folder, "config.toml").write_text(source)
            yield f"`{kind}`", timed(folder, "preview", "a")


def print_table(heading, columns):
    print(f"| {heading} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for cells in zip(*map(list, columns.values()), strict=True):
        print(f"| {cells[0][0]} | {' | '.join(time for _, time in cells)} |")
    print(flush=True)


if __name__ == "__main__":
    if "types" not in sys.argv:
        print_table("Work", {label: on_store(*size) for label, size in STORES.items()})
    if "stores" not in sys.argv:
        print_table("`preview`", {label: previews(size) for label, size in BODIES.items()})
