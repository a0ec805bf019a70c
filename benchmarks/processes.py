"""Measuring whole processes. Linux only, since memory and CPU are read from /proc."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from tests.support.children import start_child

JOBWIRE = str(Path(sys.executable).with_name("jobwire"))
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name != "REDIS_URL" and not name.lower().endswith("_proxy")
}


def start(command, folder, **streams):
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | streams
    return start_child(command, cwd=folder, env=ENVIRONMENT, **streams)


def seconds(command, folder):
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, check=True)
    return time.perf_counter() - began


def megabytes(pid):
    """The memory of a process and its workers, with shared pages counted once and Redis aside."""
    total = 0
    with suppress(OSError, IndexError):
        if "server" not in Path(f"/proc/{pid}/comm").read_text():
            total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return total / 1024 + sum(map(megabytes, children))
    return total / 1024


def peak_megabytes(process, for_seconds=float("inf")):
    peak, deadline = 0, time.monotonic() + for_seconds
    while process.poll() is None and time.monotonic() < deadline:
        peak = max(peak, megabytes(process.pid))
        time.sleep(0.1)
    return peak


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
