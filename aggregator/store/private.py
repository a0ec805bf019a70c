"""The private server: started by its first user, shared by the rest, and stopped by the last.

Three file locks say who is alive. The kernel drops them with their holder, so a crash leaves
nothing stale:

  gate    held while a user joins, starts the server, or leaves
  users   shared by every user
  server  inherited by the server
"""

import asyncio
import fcntl
import logging
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO, Self

from redis.exceptions import TimeoutError as NoAnswer

from aggregator.store.binary import find_server
from aggregator.store.errors import StoreError

log = logging.getLogger(__name__)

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
_POLL = 0.003
_TIMEOUT = 15.0
_FULL_DISK_PAUSE = 5.0
_LITTLE_ROOM = 16 * 2**20


class PrivateServer:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir.resolve()
        self._run = self._folder / "run"
        self._link = self._run / "socket"  # a symlink, which can be made even on a full disk
        self._pid = self._run / "pid"
        self._log = self._folder / "server.log"
        self._membership: IO[bytes] | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._has_answered = False
        self._full_until = 0.0
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._membership:
            with self._membership, suppress(OSError, NoAnswer):
                async with self._gate():
                    is_last = _try_lock(self._membership, fcntl.LOCK_EX)
                    self._membership.close()
                    if is_last:
                        await self._stop()

    async def locate(self) -> str:
        """The socket of a server that is ready, which is started if need be."""
        try:
            async with self._turn:
                if not (self._membership and await self._ask("PING") == "+PONG"):
                    await self._bring_up()
                self._has_answered = True
                return str(self._link.resolve())
        except OSError as error:
            raise StoreError(
                f"can't run the private server in {self._folder}: {error.strerror}; "
                "check `data_dir` in [store]"
            ) from error

    async def _bring_up(self) -> None:
        started = False
        deadline = time.monotonic() + _TIMEOUT
        while True:
            async with self._gate():
                self._join()
                if not self._is_running():
                    if started:
                        raise StoreError(f"the private server didn't start: {self._last_words()}")
                    self._mourn()
                    self._start()
                    started = True
            reply = await self._ask("PING")
            if reply == "+PONG":
                return
            if reply.startswith("-LOADING"):
                deadline = time.monotonic() + _TIMEOUT
            elif reply:
                return  # up but troubled, and the client's first command will say how
            elif not started and not self._link.exists():
                self._signal_to_stop()  # a cleaner of temporary files took its socket
            if time.monotonic() > deadline:
                raise NoAnswer(f"the private server doesn't answer; see {self._log}")
            await asyncio.sleep(_POLL)

    def _join(self) -> None:
        # Opened afresh, in case the folder was deleted and made again.
        previous, self._membership = self._membership, self._open_lock("users")
        fcntl.flock(self._membership, fcntl.LOCK_SH)
        if previous:
            previous.close()

    def _mourn(self) -> None:
        """Report a server that died in use. It exits when it can't write, rather than lie."""
        if self._has_answered:
            self._has_answered = False
            words = self._last_words()
            if shutil.disk_usage(self._folder).free < _LITTLE_ROOM or "AOF write error" in words:
                self._full_until = time.monotonic() + _FULL_DISK_PAUSE
            else:
                log.warning("The private server stopped; starting it again")
        if time.monotonic() < self._full_until:
            raise StoreError(
                f"the disk that holds {self._folder} is full or can't be written; "
                "what was stored is safe, so make room and carry on"
            )

    def _start(self) -> None:
        if self._child:  # alive only if its folder was deleted
            self._child.kill()
            self._child.wait()
        self._tidy()
        self._link.symlink_to(_socket_path(self._run))
        options = _OPTIONS | {"unixsocket": str(self._link.resolve()), "pidfile": str(self._pid)}
        arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
        with self._open_lock("server") as lock, self._log.open("wb") as output:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._child = subprocess.Popen(
                [find_server(), *arguments],
                cwd=self._folder,
                env=os.environ | {"LC_ALL": "C"},  # it won't start in a locale that is missing
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                umask=0o077,
                start_new_session=True,  # out of the reach of Ctrl-C
                restore_signals=False,  # so that a file size limit is an error which it logs
            )

    async def _stop(self) -> None:
        if self._is_running() and not self._link.exists():
            self._signal_to_stop()
        deadline = time.monotonic() + _TIMEOUT
        while self._is_running():
            if time.monotonic() > deadline:
                return  # left for the next user to pick up
            await self._ask("SHUTDOWN")
            await asyncio.sleep(_POLL)
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(1)
        self._tidy()

    def _signal_to_stop(self) -> None:
        # The server writes its pid only once it listens, so this spares one that is starting.
        with suppress(FileNotFoundError, ValueError, ProcessLookupError):
            os.kill(int(self._pid.read_text()), signal.SIGTERM)

    def _tidy(self) -> None:
        with suppress(OSError):
            # A copied data folder still points at the original's socket.
            path = self._link.readlink()
            if path.is_absolute() and not _is_listening(path):
                path.unlink(missing_ok=True)
                path.parent.rmdir()
        for path in (self._link, self._pid, self._run / "s"):
            path.unlink(missing_ok=True)

    async def _ask(self, command: str) -> str:
        """The first line of the server's reply, or "" if it is not there."""
        loop = asyncio.get_running_loop()
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.setblocking(False)
                async with asyncio.timeout(_TIMEOUT):
                    await loop.sock_connect(connection, str(self._link.resolve()))
                    await loop.sock_sendall(connection, f"{command}\r\n".encode())
                    return (await loop.sock_recv(connection, 200)).decode().strip()
        except TimeoutError:
            raise NoAnswer(f"the private server doesn't answer; see {self._log}") from None
        except OSError:
            return ""

    def _is_running(self) -> bool:
        with self._open_lock("server") as lock:
            return not _try_lock(lock, fcntl.LOCK_EX)

    def _last_words(self) -> str:
        lines = [""]
        with suppress(OSError):
            lines += self._log.read_text(errors="replace").strip().splitlines()
        return f"{lines[-1]} (from {self._log})"

    @asynccontextmanager
    async def _gate(self) -> AsyncIterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._run.mkdir(mode=0o700, exist_ok=True)
        deadline = time.monotonic() + 2 * _TIMEOUT
        with self._open_lock("gate") as gate:
            while not _try_lock(gate, fcntl.LOCK_EX):
                if time.monotonic() > deadline:
                    raise NoAnswer(f"a suspended jobwire holds {gate.name}")
                await asyncio.sleep(_POLL)
            yield

    def _open_lock(self, name: str) -> IO[bytes]:
        return (self._run / f"{name}.lock").open("ab+")


def _try_lock(file: IO[bytes], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        return probe.connect_ex(str(path)) == 0


def _socket_path(run: Path) -> Path:
    """Beside the data, where containers and sandboxed services can all see it, if it can be.

    A socket's path is limited to about 100 bytes, and some file systems hold no sockets.
    """
    try:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.bind(str(run / "s"))
    except OSError:
        return Path(tempfile.mkdtemp(prefix="jobwire-", dir="/tmp")) / "s"
    (run / "s").unlink()
    return Path("s")
