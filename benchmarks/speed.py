"""jobwire beside its peers, in one run, as medians of whole processes.

Needs Newsboat on PATH, and `pip install reader sgmllib3k` for that column. jobwire runs as by
default, on its private server, so its times include starting and stopping Redis.
"""

import argparse
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.adverts import Adverts
from benchmarks.boards import Boards
from benchmarks.processes import JOBWIRE, cpu_seconds, megabytes, peak_megabytes, seconds, start
from tests.support.servers import RedisServer, eventually, free_port, is_listening

PEERS = Path(__file__).parent / "peers"
FIRST, BY_304, SAME, ONE_NEW = (
    "First fetch",
    "Again, 304",
    "Again, same bodies",
    "One new job a feed",
)
TARGETS = {
    "keep = 300": {FIRST: 4, BY_304: 8, SAME: 15, ONE_NEW: 5},
    "all kept": {FIRST: 2, BY_304: 8, SAME: 15, ONE_NEW: 5},
}


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def configure(folder, boards, keep):
    port = free_port()
    settings = f"[store]\nkeep = {keep}\n[web]\nport = {port}\n"
    (folder / "config.toml").write_text(settings + boards.config())
    return port


@contextmanager
def contender(name, boards):
    """Gives the command that fetches every feed, and the fresh folder to run it in."""
    with scratch() as folder:
        (folder / "urls").write_text("\n".join(boards.urls))
        if name in TARGETS:
            keep = 300 if name == "keep = 300" else 100_000
            configure(folder, boards, keep)
            yield [JOBWIRE, "fetch", "--force"], folder
            status = subprocess.check_output([JOBWIRE, "status", "--json"], cwd=folder)
            assert json.loads(status)["jobs"] >= min(keep, 99 * len(boards.urls))
        elif name == "Newsboat":
            (folder / "conf").write_text("reload-threads 4\n")
            yield ["newsboat", "-u", "urls", "-c", "db", "-C", "conf", "-x", "reload"], folder
        elif name == "reader":
            yield [sys.executable, PEERS / "reader_library.py", "urls", "db"], folder
        else:
            with RedisServer(folder) as redis:
                yield [sys.executable, PEERS / "obvious.py", "urls", redis.url], folder


def one_round(name, boards):
    with contender(name, boards) as (command, folder):
        boards.etags = True
        yield FIRST, seconds(command, folder)
        if name == "Newsboat":
            seconds(command, folder)  # it sends no ETags until its third run
        sent = boards.bodies_sent
        yield BY_304, seconds(command, folder)
        assert boards.bodies_sent == sent, f"{name} made unconditional requests"
        boards.etags = False
        yield SAME, seconds(command, folder)
        boards.etags = True
        boards.add_a_job_to_each()
        yield ONE_NEW, seconds(command, folder)


def side_by_side(boards, runs, quick):
    slow = [] if quick else ["reader"] * bool(importlib.util.find_spec("reader")) + ["obvious"]
    times = defaultdict(list)
    for run in range(runs):
        # The slow peers take minutes, so they go once.
        for name in [*TARGETS, "Newsboat", *([] if run else slow)]:
            for work, took in one_round(name, boards):
                times[work, name].append(took)
                print(f"{name}: {work}: {took:.2f} s", file=sys.stderr)
    print(f"{len(boards.urls)} feeds, {boards.size / 1e6:.0f} MB; seconds, median of {runs}\n")
    print("| Work | jobwire | Newsboat | Ratio | Target |", *(f"{name} |" for name in slow))
    print("| --- " * (5 + len(slow)) + "|")
    for ours, targets in TARGETS.items():
        for work, target in targets.items():
            mine, theirs = median(times[work, ours]), median(times[work, "Newsboat"])
            row = [f"{work}, {ours}", f"{mine:.2f}", f"{theirs:.2f}", f"{theirs / mine:.1f}x"]
            row += [f"{target}x", *(f"{times[work, name][0]:.2f}" for name in slow)]
            print("|", " | ".join(row), "|")
    return median(times[FIRST, "keep = 300"])


def ten_times(boards, usual):
    with contender("keep = 300", boards) as (command, folder):
        took = seconds(command, folder)
    with contender("keep = 300", boards) as (command, folder):
        peak = peak_megabytes(start(command, folder))
    yield "Ten times the feeds, keep = 300", f"{took:.1f} s, {took / usual:.1f}x", "at most 11x"
    yield "Its memory, Redis aside", f"{peak:.0f} MB", "under 250 MB"


def at_rest(boards):
    with scratch() as folder:
        port = configure(folder, boards, 300)
        daemon = start([JOBWIRE, "run"], folder)
        try:
            eventually(lambda: is_listening(port) and boards.bodies_sent == len(boards.urls))
            time.sleep(5)
            before = cpu_seconds(daemon.pid)
            time.sleep(30)
            share = (cpu_seconds(daemon.pid) - before) / 30
            yield "Idle daemon, 20 sources", f"{megabytes(daemon.pid):.0f} MB", "under 100 MB"
            yield "Its share of a core", f"{share:.1%}", "under 1%"
            for word in ("--help", "status", "list"):
                took = median(seconds([JOBWIRE, word], folder) for _ in range(9))
                yield f"`{word}`", f"{took:.2f} s", "under 0.3 s"
        finally:
            daemon.terminate()
            daemon.wait()


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--runs", type=int, default=3)
    options.add_argument("--feeds", type=int, default=200)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--descriptions", type=Path, help="real HTML to use, as a JSON list")
    options.add_argument("--quick", action="store_true", help="only the race with Newsboat")
    chosen = options.parse_args()
    if not shutil.which("newsboat"):
        options.error("install Newsboat first, such as with `apt-get install newsboat`")
    real = chosen.descriptions and json.loads(chosen.descriptions.read_text())
    adverts = Adverts(chosen.seed, real)

    usual = side_by_side(Boards(chosen.feeds, adverts=adverts), chosen.runs, chosen.quick)
    if not chosen.quick:
        rows = [*ten_times(Boards(10 * chosen.feeds, adverts=adverts), usual), *at_rest(Boards(20))]
        print("\n| Work | jobwire | Target |\n| --- | --- | --- |")
        for row in rows:
            print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
