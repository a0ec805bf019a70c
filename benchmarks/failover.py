"""Three daemons on Sentinel, killed and frozen at random while the primary is killed twice.

python -m benchmarks.failover [--sources 500] [--seconds 240] [--seed 1]
"""

import argparse
import itertools
import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from aggregator.store.keys import Key
from publisher.keys import PublisherKey
from publisher.pace import WORK
from tests.support.boards import Boards
from tests.support.fake_channels import FakeBluesky, FakeSlack, FakeX
from tests.support.program import Program
from tests.support.redis_groups import SentinelGroup, replicas_of
from tests.support.servers import eventually

DAEMONS = 3
SETTLING = 150  # seconds allowed for leases to run out and queues to empty


@dataclass(frozen=True)
class Plan:
    sources: int = 500
    seconds: float = 240
    every: int = 15
    jobs_a_second: float = 5
    longest_freeze: float = 45  # past every lease
    failovers: int = 2
    post_time: float = 0.05  # a service's delay, which lets faults land in mid-send
    seed: int = 1


class Trial:
    def __init__(self, plan, folder, stack):
        self.plan = plan
        self.random = random.Random(plan.seed)
        self.group = stack.enter_context(SentinelGroup(folder))
        self.boards = stack.enter_context(Boards(plan.sources))
        # One service drops repeats, one can be searched for a post, and one can do neither.
        self.services = [stack.enter_context(fake()) for fake in (FakeBluesky, FakeX, FakeSlack)]
        self.jobwire = stack.enter_context(Program(folder, REDIS_URL=self.group.url))
        unlimited = {"min_gap": "0s", "max_per_day": 10_000, "check_links": False}
        self.jobwire.configure(
            "[store]\nkeep = 100000\n[web]\nport = 0\n"
            + self.boards.toml(every=f"{plan.every}s")
            + "".join(service.toml(**unlimited) for service in self.services)
        )
        for service in self.services:
            service.on_post = lambda _: time.sleep(plan.post_time)
        self.added = {}  # ref -> title
        self.faults = defaultdict(list)  # kind -> (start, end) in wall-clock time

    def run(self):
        self.daemons = [self.jobwire.start("run") for _ in range(DAEMONS)]
        eventually(lambda: self._count_fetched() == self.plan.sources, SETTLING)
        eventually(self.group.is_ready)
        self.started = time.time()
        with ThreadPoolExecutor(DAEMONS + 2) as threads:
            work = [threads.submit(self._harass, n) for n in range(DAEMONS)]
            work += [threads.submit(self._add_jobs), threads.submit(self._kill_primaries)]
        for each in work:
            each.result()
        with suppress(AssertionError):  # the figures will show what never arrived
            eventually(lambda: not self._unstored() and self._is_idle(), SETTLING)
        return self._figures()

    def _time_left(self):
        return max(self.started + self.plan.seconds - time.time(), 0)

    def _add_jobs(self):
        while self._time_left():
            ref, title = self.boards.add(self.random.choice(self.boards.names))
            self.added[ref] = title
            time.sleep(1 / self.plan.jobs_a_second)

    def _harass(self, n):
        luck = random.Random(f"{self.plan.seed} {n}")
        kinds = itertools.cycle(luck.sample(["killed", "frozen"], 2))
        while (calm := luck.uniform(0.2, 1) * min(20, self.plan.seconds / 2)) < self._time_left():
            time.sleep(calm)
            kind, daemon, start = next(kinds), self.daemons[n], time.time()
            assert daemon.poll() is None, f"exit status {daemon.returncode}; see {daemon.log}"
            if kind == "killed":
                daemon.kill()
                daemon.wait()
                self.daemons[n] = self.jobwire.start("run")
            else:
                daemon.send_signal(signal.SIGSTOP)
                time.sleep(min(luck.uniform(0, self.plan.longest_freeze), self._time_left()))
                daemon.send_signal(signal.SIGCONT)
            self.faults[kind].append((start, time.time()))

    def _kill_primaries(self):
        for n in range(self.plan.failovers):
            share_left = 1 - (n + 1) / (self.plan.failovers + 1)
            time.sleep(max(self._time_left() - share_left * self.plan.seconds, 0))
            self._fail_over()

    def _fail_over(self):
        eventually(lambda: self.group.is_ready() and replicas_of(self.group.primary()) == 2)
        old, start = self.group.primary(), time.time()
        old.kill()
        eventually(lambda: self.group.primary() is not old)
        self.faults["failover"].append((start, time.time()))
        old.start()

    def _count_fetched(self):
        with self.group.primary().client() as redis:
            return sum('"last_success"' in state for state in redis.hvals(Key.SOURCES))

    def _unstored(self):
        with self.group.primary().client() as redis:
            return {f"job:{ref}" for ref in self.added} - set(redis.zrange(Key.JOBS, 0, -1))

    def _is_idle(self):
        stages = [f"{PublisherKey.STAGE}{s.type}:{stage}" for s in self.services for stage in WORK]
        queues = [f"{PublisherKey.QUEUED}{service.type}" for service in self.services]
        with self.group.primary().client() as redis:
            return not redis.exists(Key.NEW, *queues, *stages)

    def _follows(self, kinds, at, before, after):
        spans = [span for kind in kinds for span in self.faults[kind]]
        return any(start - before <= at <= end + after for start, end in spans)

    def _figures(self):
        """(what, how many, whether that is a failure) for each row."""
        rows = [
            ("Sources", self.plan.sources, False),
            ("Daemons killed", len(self.faults["killed"]), False),
            ("Daemons frozen", len(self.faults["frozen"]), False),
            ("Primaries killed", len(self.faults["failover"]), False),
            ("New jobs", len(self.added), False),
            ("New jobs not stored", len(self._unstored()), True),
            ("Daemons that exited", sum(each.poll() is not None for each in self.daemons), True),
        ]
        logs = "".join(log.read_text() for log in self.jobwire.folder.glob("*.log"))
        rows.append(("Tracebacks logged", logs.count("Traceback"), True))
        doubts = {each["name"]: each["unknown"] for each in self.jobwire.status()["channels"]}
        for service in self.services:
            rows += self._post_figures(service, doubts[service.type])
        return rows + self._fetch_figures()

    def _post_figures(self, service, doubts):
        name, times = service.type, defaultdict(list)
        for post in service.posts:
            times[re.search(r"Role \d+x", post.text)[0]].append(post.at)
        # A sender frozen just before its request leaves can't be fenced: it posts as it thaws.
        thaws = [end for _, end in self.faults["frozen"]] if name != "bluesky" else []
        repeats = Counter(
            any(0 <= at - thaw < 2 for at in ats for thaw in thaws)
            for ats in times.values()
            for _ in ats[1:]
        )
        new = set(self.added.values())
        missed = len(new - times.keys())
        return [
            (f"{name}: posted", len(new & times.keys()), False),
            (f"{name}: old jobs posted", len(times.keys() - new), True),
            (f"{name}: posted twice", repeats[False], True),
            (f"{name}: posted twice after a freeze in mid-send", repeats[True], False),
            (f"{name}: recorded as in doubt", doubts, name != "slack"),
            (f"{name}: not posted", missed, missed > doubts),
        ]

    def _fetch_figures(self):
        # The interval counts from a fetch's claim, and a request may leave a little after that.
        early = [
            first
            for times in self.boards.fetched_at.values()
            for first, second in itertools.pairwise(times)
            if second - first < 0.8 * self.plan.every
        ]
        recovering = sum(self._follows(list(self.faults), at, before=1, after=1) for at in early)
        return [
            ("Fetches", sum(map(len, self.boards.fetched_at.values())), False),
            ("Fetches repeated early after a fault", recovering, False),
            ("Fetches repeated early otherwise", len(early) - recovering, True),
        ]


def run_trial(plan, folder):
    with ExitStack() as stack:
        return Trial(plan, folder, stack).run()


def failures(rows):
    return {what: count for what, count, is_bad in rows if is_bad and count}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("sources", "seconds", "seed"):
        parser.add_argument(f"--{name}", type=int, default=getattr(Plan, name))
    parser.add_argument("--logs", type=Path, help="an empty folder in which to keep the logs")
    options = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.pop("logs") or Path(scratch)
        rows = run_trial(Plan(**options), folder.absolute())
    print("| What | Count |\n| --- | ---: |")
    for what, count, _ in rows:
        print(f"| {what} | {count:,} |")
    sys.exit(f"Failed: {failures(rows)}" if failures(rows) else 0)


if __name__ == "__main__":
    main()
