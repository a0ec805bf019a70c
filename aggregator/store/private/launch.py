"""Starting the private server's process. Nothing here needs redis-py, which is slow to import."""

import fcntl
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from aggregator.store import StoreError
from aggregator.store.private.binary import find_server
from aggregator.store.private.folder import Folder

_OPTIONS = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    "maxmemory-policy": "noeviction",
    # Redis and Valkey refuse each other's snapshots, but read each other's plain command logs.
    "aof-use-rdb-preamble": "no",
    "save": "",
    "loglevel": "warning",
}


def start(folder: Folder) -> subprocess.Popen[bytes]:
    folder.choose_socket()
    options = _OPTIONS | {"unixsocket": str(folder.socket), "pidfile": str(folder.pid_file)}
    arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
    with folder.open_lock("server") as lock, folder.log.open("wb") as output:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return subprocess.Popen(
            [find_server(), *arguments],
            cwd=folder.path,
            env=os.environ | {"LC_ALL": "C"},  # it won't start in a locale that is missing
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[lock.fileno()],
            umask=0o077,
            start_new_session=True,  # out of the reach of Ctrl-C
            restore_signals=False,  # so that a file size limit is an error which it logs
        )


async def head_start(data_dir: Path) -> None:
    """Have the server load its data while the command loads its code. Opening reports failures."""
    folder = Folder(data_dir)
    with suppress(OSError, StoreError):
        async with folder.gate():
            if not folder.has_server():
                start(folder)
