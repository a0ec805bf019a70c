"""Times normalising on a folder of recorded responses (see benchmarks.corpus for its form).

    python -m benchmarks.normalizing FOLDER

The first pass is a new process's: it loads the place table and starts with empty caches.
"""

import asyncio
import json
import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from aggregator.normalize.description import sanitize
from aggregator.normalize.normalizer import Normalizer
from benchmarks.corpus import SETTINGS, why_left_out
from sources.collect import collect
from sources.http import Client
from sources.listing import SourceError, Validators
from sources.settings import Source
from tests.support.servers import WebServer

PASSES = 5


async def recorded_postings(folder):
    postings = []
    with WebServer() as server:
        async with Client() as client:
            for entry in json.loads((folder / "manifest.json").read_bytes()):
                body = (folder / entry["file"]).read_bytes()
                if why_left_out(entry, body):
                    continue
                path = urlsplit(entry["request_url"] or "").path or "/"
                server.routes = {path: body}
                settings = SETTINGS.get(entry["source"], {"type": entry["source"]})
                source = Source(name="recording", url=server.url + path, **settings)
                with suppress(SourceError):  # an index, which holds no jobs
                    postings += (await collect(client, source, Validators())).postings
    return postings


def main(folder):
    postings = asyncio.run(recorded_postings(folder))
    normalizer = Normalizer()

    def normalize(posting):
        normalizer(posting, source="recording", created_at=0, direct=False)

    def milliseconds_each(work, batch, passes=PASSES):
        times = []
        for _ in range(passes):
            start = time.process_time()
            for posting in batch:
                work(posting)
            times.append(time.process_time() - start)
        return statistics.median(times) / len(batch) * 1000

    usual = [posting for posting in postings if 3000 <= len(posting.description) <= 5000]
    print("| Work | Jobs | Mean description | CPU ms a job |\n| --- | --- | --- | --- |")
    for name, work, batch, passes in [
        ("Normalising, first pass", normalize, postings, 1),
        ("Normalising, later passes", normalize, postings, PASSES),
        ("Of which sanitising", lambda p: sanitize(p.description, p.url), postings, PASSES),
        ("Normalising descriptions of 3 to 5 kB", normalize, usual, PASSES),
    ]:
        if batch:
            size = statistics.mean(len(posting.description) for posting in batch) / 1000
            each = milliseconds_each(work, batch, passes)
            print(f"| {name} | {len(batch):,} | {size:.1f} kB | {each:.3f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "manifest.json").is_file():
        sys.exit("usage: python -m benchmarks.normalizing FOLDER (which holds a manifest.json)")
    main(Path(sys.argv[1]))
