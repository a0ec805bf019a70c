"""The private server: started by its first user, shared by the rest, and stopped by the last."""

import asyncio
import fcntl
import logging
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from redis.exceptions import BusyLoadingError, ConnectionError, ResponseError

from aggregator.store import StoreError
from aggregator.store.private import launch, process
from aggregator.store.private.folder import POLL, Folder, try_lock

log = logging.getLogger(__name__)

FULL_DISK_PAUSE = 5.0


class PrivateServer:
    def __init__(self, data_dir: Path) -> None:
        self._folder = Folder(data_dir)
        self._membership: IO[bytes] | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._answered_at = 0.0
        self._full_until = 0.0
        self._turn = asyncio.Lock()

    async def join(self) -> None:
        """Doesn't wait for the server to load its data."""
        with self._naming_the_folder():
            async with self._folder.gate():
                self._enrol()
                if not self._folder.has_server():
                    self._start()

    async def leave(self) -> None:
        if not self._membership:
            return
        with self._membership, suppress(OSError, StoreError, subprocess.TimeoutExpired):
            async with self._folder.gate():
                is_last = try_lock(self._membership)
                self._membership.close()
                if is_last:
                    await process.stop(self._folder)
            if is_last and self._child:
                self._child.wait(1)

    async def locate(self) -> str:
        """The socket of a server that is ready, which is started if need be."""
        asked_at = time.monotonic()
        with self._naming_the_folder():
            async with self._turn:
                # Connections are made in bursts, and one answer does for all that waited for it.
                if self._answered_at < asked_at:
                    if await self._state() != "ready":
                        await self._bring_up()
                    self._answered_at = time.monotonic()
                return str(self._folder.socket)

    @contextmanager
    def _naming_the_folder(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"can't run the private server in {self._folder.path}: {error.strerror}; "
                "check `data_dir` in [store]"
            ) from error

    async def _bring_up(self) -> None:
        folder, started = self._folder, False
        deadline = time.monotonic() + process.TIMEOUT
        while time.monotonic() < deadline:
            async with folder.gate():
                self._enrol()
                if folder.has_server():
                    process.stop_if_cut_off(folder)
                elif started:
                    raise self._failure_to_start()
                else:
                    self._start()
                    started = True
            state = await self._state()
            if state == "ready":
                return
            if state == "loading":
                deadline = time.monotonic() + process.TIMEOUT
            await asyncio.sleep(POLL)
        raise StoreError(f"the private server doesn't answer; see {folder.log}")

    async def _state(self) -> str:
        try:
            with suppress(ResponseError):  # up but troubled: the next command will say how
                await process.ask(self._folder, "PING")
        except BusyLoadingError:
            return "loading"
        except ConnectionError:
            return "away"
        return "ready"

    def _enrol(self) -> None:
        # Opened afresh, in case the folder was deleted and made again.
        previous, self._membership = self._membership, self._folder.open_lock("users")
        fcntl.flock(self._membership, fcntl.LOCK_SH)
        if previous:
            previous.close()

    def _start(self) -> None:
        if self._answered_at:
            self._answered_at = 0.0
            # The server exits when it can't write, rather than confirm what isn't on disk.
            if self._folder.is_full():
                self._full_until = time.monotonic() + FULL_DISK_PAUSE
            else:
                log.warning("The private server stopped; starting it again")
        if time.monotonic() < self._full_until:
            raise self._full_disk()
        if self._child:  # alive only if its folder was deleted
            self._child.kill()
            self._child.wait()
        self._child = launch.start(self._folder)

    def _failure_to_start(self) -> StoreError:
        if self._folder.is_full():
            return self._full_disk()
        words = self._folder.last_logged()
        return StoreError(f"the private server didn't start: {words} (from {self._folder.log})")

    def _full_disk(self) -> StoreError:
        return StoreError(
            f"the disk that holds {self._folder.path} is full or can't be written; "
            "what was stored is safe, so make room and carry on"
        )
