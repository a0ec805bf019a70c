"""Asking and stopping the private server's process."""

import asyncio
import os
import signal
import time
from contextlib import suppress
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from aggregator.store.deadline import within
from aggregator.store.private.folder import POLL, Folder

TIMEOUT = 15.0
_TRIM_AT = 1.25


async def ask(folder: Folder, command: str) -> Any:
    async with Redis(
        unix_socket_path=str(folder.socket),
        socket_timeout=None,
        retry=Retry(NoBackoff(), 0),
        protocol=2,
        driver_info=None,
    ) as redis:
        reply = redis.execute_command(command)  # type: ignore[no-untyped-call]
        return await within(TIMEOUT, folder.socket, reply)


async def stop(folder: Folder) -> None:
    """One that won't stop is left for the next user to pick up."""
    with suppress(RedisError):
        await within(TIMEOUT, folder.socket, _compact(folder))
    deadline = time.monotonic() + TIMEOUT
    while folder.has_server():
        if time.monotonic() > deadline:
            return
        stop_if_cut_off(folder)
        with suppress(RedisError):
            await ask(folder, "SHUTDOWN")
        await asyncio.sleep(POLL)
    folder.tidy()


def stop_if_cut_off(folder: Folder) -> None:
    """Stop a running server whose socket is gone, as when temporary files are cleaned."""
    # The pid is written only once the server listens, so this spares one that is starting.
    with suppress(FileNotFoundError, ValueError, ProcessLookupError):
        pid = int(folder.pid_file.read_text())
        if not folder.socket.exists():
            os.kill(pid, signal.SIGTERM)


async def _compact(folder: Folder) -> None:
    """Each start replays the whole log, and under cron no server lives long enough to trim it."""
    info = await ask(folder, "INFO")
    if not info["aof_rewrite_in_progress"]:
        # Either is about what a trimmed log would take.
        needed = max(info["aof_base_size"], info["used_memory"])
        if info["aof_current_size"] < _TRIM_AT * needed:
            return
        await ask(folder, "BGREWRITEAOF")
    while (await ask(folder, "INFO"))["aof_rewrite_in_progress"]:
        await asyncio.sleep(0.02)
