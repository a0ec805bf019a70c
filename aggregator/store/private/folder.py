"""The private server's folder: its locks, socket and log.

Three file locks say who is alive. The kernel drops them with their holder, so a crash leaves
nothing stale:

  gate    held while a user joins, starts the server, or leaves
  users   shared by every user
  server  inherited by the server
"""

import asyncio
import fcntl
import shutil
import socket
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO

from aggregator.store import StoreError

POLL = 0.003
_GATE_TIMEOUT = 60.0
_LITTLE_ROOM = 16 * 2**20


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.log = self.path / "server.log"
        self._run = self.path / "run"
        self.pid_file = self._run / "pid"
        self._link = self._run / "socket"  # a symlink, which can be made even on a full disk
        self._near_socket = self._run / "s"

    @property
    def socket(self) -> Path:
        return self._link.resolve()

    @asynccontextmanager
    async def gate(self) -> AsyncIterator[None]:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._run.mkdir(mode=0o700, exist_ok=True)
        deadline = time.monotonic() + _GATE_TIMEOUT
        with self.open_lock("gate") as gate:
            while not try_lock(gate):
                if time.monotonic() > deadline:
                    raise StoreError(f"another jobwire, perhaps suspended, holds {gate.name}")
                await asyncio.sleep(POLL)
            yield

    def open_lock(self, name: str) -> IO[bytes]:
        return (self._run / f"{name}.lock").open("ab+")

    def has_server(self) -> bool:
        with self.open_lock("server") as lock:
            return not try_lock(lock)

    def choose_socket(self) -> None:
        """Beside the data if it can be, where containers and sandboxed services all see it.

        A socket's path is limited to about 100 bytes, and some file systems hold no sockets.
        """
        self.tidy()
        try:
            with socket.socket(socket.AF_UNIX) as probe:
                probe.bind(str(self._near_socket))
        except OSError:
            self._link.symlink_to(Path(tempfile.mkdtemp(prefix="jobwire-", dir="/tmp")) / "s")
        else:
            self._near_socket.unlink()
            self._link.symlink_to(self._near_socket.name)

    def tidy(self) -> None:
        with suppress(OSError):
            far = self._link.readlink()
            # If it is in use, this folder is a copy of another whose server is running.
            if far.is_absolute() and not _is_listening(far):
                far.unlink(missing_ok=True)
                far.parent.rmdir()
        for path in (self._link, self._near_socket, self.pid_file):
            path.unlink(missing_ok=True)

    def last_logged(self) -> str:
        lines = [""]
        with suppress(OSError):
            lines += self.log.read_text(errors="replace").strip().splitlines()
        return lines[-1]

    def is_full(self) -> bool:
        # On a full disk the server may not even have been able to log why it gave up.
        return has_little_room(self.path) or "AOF write error" in self.last_logged()


def has_little_room(path: Path) -> bool:
    return shutil.disk_usage(path).free < _LITTLE_ROOM


def try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        return probe.connect_ex(str(path)) == 0
