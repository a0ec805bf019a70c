"""Checks a folder of recorded responses against its manifest.json, served from loopback.

    python -m benchmarks.corpus FOLDER

Each entry of the manifest has `file`, `source`, `request_url`, `jobs` (the count) and `first`
(`source_id`, `title`, `company`, `url`, `posted_at`; a null is not compared).
"""

import asyncio
import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, urlsplit

from sources.adapters import ADAPTERS
from sources.collect import collect
from sources.http import Client
from sources.listing import SourceError, Validators
from sources.settings import Source
from tests.support.servers import WebServer

# What an operator would write for recordings of services that have no type of their own.
SETTINGS = {
    "python-org": {"type": "pythonorg"},
    "hackernews-firebase": {"type": "hackernews"},
    "github-jobs": {"type": "json"},
    "wp-job-manager": {"type": "feed"},
    "feeds": {"type": "feed"},
    "stackoverflow": {
        "type": "feed",
        "title_pattern": r"^(?P<title>.+) at (?P<company>.+?)(?: \((?P<location>[^()]+)\))??"
        r"(?: \((?P<workplace>allows remote)\))?$",
    },
}


def why_left_out(entry, body):
    if entry["source"] not in SETTINGS.keys() | ADAPTERS.keys():
        return "not a type of source"
    if entry["source"] == "smartrecruiters" and b'"jobAd"' in body:
        return "one job's details, not a list"
    return None


def differences(entry, listing, served_at):
    postings, count = listing.postings, len(listing.postings) + listing.skipped
    # The manifest counts every top-level comment of a thread, adverts or not.
    chatter = entry["source"].startswith("hackernews") and 0.7 * entry["jobs"] <= count
    if count > entry["jobs"] or (count < entry["jobs"] and not chatter):
        yield f"{count} jobs, not {entry['jobs']}"
    if not (entry["first"] and postings):
        return
    first = postings[0]
    seconds = first.published_at or first.drafted_at
    recorded_at = urlsplit(entry["request_url"] or "")
    found = {
        "source_id": first.id,
        "title": first.title,
        "company": first.company,
        "url": first.url.replace(served_at, f"{recorded_at.scheme}://{recorded_at.netloc}"),
        "posted_at": seconds and f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    for key, expected in entry["first"].items():
        if expected is not None and found[key] != expected:
            yield f"{key} is {found[key]!r}, not {expected!r}"


async def check(entry, body, client, server):
    """The number of jobs read, and what is wrong."""
    recorded_at = urlsplit(entry["request_url"] or "/")
    path = quote(recorded_at.path or "/")
    server.routes = {path: body}
    settings = SETTINGS.get(entry["source"], {"type": entry["source"]})
    source = Source(name="recording", url=f"{server.url}{path}?{recorded_at.query}", **settings)
    server.requests.clear()
    try:
        listing = await collect(client, source, Validators())
    except SourceError as error:
        is_index = entry["jobs"] == 0 and len(server.requests) == 2  # it led to another address
        return 0, [] if is_index else [str(error)]
    blank = f" and {listing.skipped} unreadable" if listing.skipped else ""
    return f"{len(listing.postings)}{blank}", list(differences(entry, listing, server.url))


async def main(folder):
    print("| Recording | Jobs | In manifest | Result |\n| --- | --- | --- | --- |")
    failures = 0
    with WebServer() as server:
        async with Client() as client:
            for entry in json.loads((folder / "manifest.json").read_bytes()):
                body = (folder / entry["file"]).read_bytes()
                if reason := why_left_out(entry, body):
                    count, result = "", f"left out: {reason}"
                else:
                    count, wrong = await check(entry, body, client, server)
                    failures += bool(wrong)
                    result = f"WRONG: {'; '.join(wrong)}" if wrong else "right"
                print(f"| {entry['file']} | {count} | {entry['jobs']} | {result} |")
    return 1 if failures else 0


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "manifest.json").is_file():
        sys.exit("usage: python -m benchmarks.corpus FOLDER (which holds a manifest.json)")
    sys.exit(asyncio.run(main(Path(sys.argv[1]))))
