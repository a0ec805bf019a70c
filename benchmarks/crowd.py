"""2,000 sources on one daemon, a tenth of them hanging or failing: do the rest stay on schedule?"""

import argparse
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.boards import Boards
from benchmarks.processes import JOBWIRE, cpu_seconds, peak_megabytes, start


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--sources", type=int, default=2000)
    options.add_argument("--every", type=int, default=30, help="seconds")
    options.add_argument("--rounds", type=int, default=4)
    chosen = options.parse_args()

    boards = Boards(chosen.sources, jobs=20)
    boards.hanging = set(range(0, chosen.sources, 20))
    boards.failing = set(range(10, chosen.sources, 20))
    with tempfile.TemporaryDirectory() as folder:
        sources = boards.config(f'every = "{chosen.every}s"')
        Path(folder, "config.toml").write_text(f"[web]\nport = 0\n{sources}")
        began, daemon, peak = time.monotonic(), start([JOBWIRE, "run"], folder), 0
        for round in range(chosen.rounds):
            peak = max(peak, peak_megabytes(daemon, chosen.every))
            if round == 1:
                boards.add_a_job_to_each()
        ended, cpu = time.monotonic(), cpu_seconds(daemon.pid)
        daemon.terminate()
        daemon.wait()

    healthy = set(range(chosen.sources)) - boards.hanging - boards.failing
    times = [boards.requests[feed] for feed in healthy]
    gaps = [b - a for each in times for a, b in pairwise(each)]
    first = max(each[0] for each in times) - began
    longest = max(gaps + [ended - each[-1] for each in times])
    print("| Measure | Result |\n| --- | --- |")
    print(f"| All {len(healthy)} healthy sources first asked | {first:.1f} s |")
    print(f'| Between fetches at `every = "{chosen.every}s"`: shortest, median, longest', end=" | ")
    print(f"{min(gaps):.1f}, {median(gaps):.1f}, {longest:.1f} s |")
    print(f"| Peak memory, Redis aside | {peak:.0f} MB |")
    print(f"| CPU for each fetch | {1000 * cpu / sum(map(len, boards.requests.values())):.1f} ms |")


if __name__ == "__main__":
    main()
