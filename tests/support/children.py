"""Child processes that can't outlive this one, even if it is killed."""

import atexit
import subprocess
from functools import cache

# Waits for its input to end, as it does with this process, and then stops its process group.
_WATCHMAN = "trap '' HUP; read _; kill -CONT 0; kill -TERM 0"


@cache
def _watchman():
    process = subprocess.Popen(["/bin/sh", "-c", _WATCHMAN], stdin=subprocess.PIPE, process_group=0)
    atexit.register(process.communicate)
    return process


def start_child(command, **options):
    return subprocess.Popen(command, process_group=_watchman().pid, **options)
