"""One round of fetches, shared between processes when it is large, since parsing is CPU work."""

import asyncio
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection

import uvloop

from aggregator.fetching.attempt import Report
from aggregator.fetching.fetcher import open_fetcher
from aggregator.fetching.plan import Plan
from aggregator.store import StoreError
from aggregator.store.client import Store
from aggregator.store.connect import open_store
from aggregator.store.errors import STORE_FAILURES, explain
from aggregator.store.settings import StoreSettings
from jobwire.signals import STOP_SIGNALS

SOURCES_PER_PROCESS = 24  # fewer don't repay the start of another
MOST_PROCESSES = 4

Round = Mapping[str, float | None]  # source -> the time it must be due by, if any
Listener = Callable[[Report], None]


async def fetch_round(
    store: Store, settings: StoreSettings, plan: Plan, due: Round, tell: Listener
) -> None:
    # Only on Linux is a fork safe, and a fresh interpreter would cost more than it saves.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    count = max(1, min(cores, MOST_PROCESSES, len(due) // SOURCES_PER_PROCESS))
    ours, *others = (dict(list(due.items())[n::count]) for n in range(count))
    try:
        async with asyncio.TaskGroup() as tasks:
            for share in others:
                tasks.create_task(_delegate(settings, plan, share, tell))
            tasks.create_task(_fetch(store, plan, ours, tell))
    except* STORE_FAILURES as failures:
        raise _first(failures) from None


async def _fetch(store: Store, plan: Plan, due: Round, tell: Listener) -> None:
    async with open_fetcher(store) as fetcher, asyncio.TaskGroup() as tasks:

        async def fetch(name: str) -> None:
            if report := await fetcher.fetch_when_free(plan, name, due[name]):
                tell(report)

        for name in due:
            tasks.create_task(fetch(name))


async def _delegate(settings: StoreSettings, plan: Plan, due: Round, tell: Listener) -> None:
    context, loop = multiprocessing.get_context("fork"), asyncio.get_running_loop()
    inbox, outbox = context.Pipe()
    worker = context.Process(target=_work, args=(settings, plan, due, inbox, outbox))
    worker.start()
    outbox.close()
    readable = asyncio.Event()
    _when_readable(inbox, readable.set)
    try:
        while await readable.wait():
            readable.clear()
            while inbox.poll():
                message: Report | StoreError | None = inbox.recv()
                if message is None:
                    return
                if isinstance(message, StoreError):
                    raise message
                tell(message)
    except EOFError:
        # Killed, perhaps for want of memory. What it stored is whole, and the rest is still due.
        raise StoreError("a fetching process died before it had finished; run this again") from None
    finally:
        loop.remove_reader(inbox)
        inbox.close()
        await asyncio.to_thread(worker.join)


def _work(
    settings: StoreSettings, plan: Plan, due: Round, inbox: Connection, outbox: Connection
) -> None:
    """Fetch until done, or until the parent hangs up, as it does even when it is killed."""

    def send(message: Report | StoreError | None) -> None:
        with suppress(ConnectionError):
            outbox.send(message)

    async def work() -> None:
        async with open_store(settings) as store:
            await _fetch(store, plan, due, send)
        send(None)

    async def until_hang_up() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(work())

        def hung_up() -> None:
            loop.remove_reader(outbox)
            task.cancel()

        _when_readable(outbox, hung_up)
        with suppress(asyncio.CancelledError):
            await task

    inbox.close()
    for number in STOP_SIGNALS:  # these are for the parent
        signal.signal(number, signal.SIG_IGN)
    try:
        uvloop.run(until_hang_up())
    except* STORE_FAILURES as failures:
        send(StoreError(explain(_first(failures))))


def _when_readable(pipe: Connection, action: Callable[[], None]) -> None:
    asyncio.get_running_loop().add_reader(pipe, action)
    os.set_blocking(pipe.fileno(), True)  # uvloop has just undone this, and long messages need it


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
