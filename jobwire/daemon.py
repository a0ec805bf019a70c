"""The long-running process: its parts, its clock, its config reloads and its stop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from msgspec.structs import replace

from aggregator.fetching.fetcher import open_fetcher
from aggregator.store.client import Store
from aggregator.store.connect import open_store
from jobwire import memory
from jobwire.collector import TICK, Collector
from jobwire.config import Config, ConfigError
from jobwire.signals import on_stop
from jobwire.watch import ConfigWatch
from jobwire.wiring import backend, make_plan, open_publisher
from web.errors import SiteError
from web.server import serve

log = logging.getLogger(__name__)

UPKEEP_EVERY = 15
TRIM_EVERY = 3

Chore = Callable[[], Awaitable[None]]


@dataclass
class Part:
    run: Callable[[Config, asyncio.Event], Awaitable[None]]  # until the event is set
    settings: Callable[[Config], object]  # what it has to start again for
    stop: asyncio.Event = field(default_factory=asyncio.Event)


async def run_daemon(config: Config, *, site_only: bool = False, **web: object) -> None:
    """Run until asked to stop. A second signal cuts the clean stop short.

    `web` overrides keys of the config's [web] table, unless they are None.
    """
    memory.stop_hoarding()
    daemon = Daemon(config, {key: value for key, value in web.items() if value is not None})
    task = asyncio.create_task(daemon.run(site_only))
    on_stop(lambda: daemon.stop(task))
    await task
    log.info("stopped")


async def _until_shutdown(chore: Chore) -> None:
    # APScheduler cancels what is running when it shuts down, and would log that as a crash.
    with suppress(asyncio.CancelledError):
        await chore()


class Daemon:
    def __init__(self, config: Config, web: Mapping[str, object]) -> None:
        self._config = config
        self._plan = make_plan(config)
        self._watch = ConfigWatch(config)
        self._stopping = False
        self._web = web
        self._parts = [
            Part(self._site, lambda config: (config.web, config.readers)),
            Part(self._timelines, lambda config: config.readers),
        ]

    async def run(self, site_only: bool) -> None:
        async with AsyncExitStack() as stack:
            opening = open_store(self._config.store, patient=True)
            self._store: Store = await stack.enter_async_context(opening)

            # Runs are never missed, and one that is still going when the next is due is normal.
            clock = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
            logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)

            def every(chore: Chore, **when: object) -> None:
                clock.add_job(_until_shutdown, "interval", [chore], **when)

            every(self._reload, seconds=TICK)
            every(partial(asyncio.to_thread, memory.give_back), seconds=TRIM_EVERY)
            if not site_only:
                fetcher = await stack.enter_async_context(open_fetcher(self._store))
                self._collector = Collector(self._store, fetcher)
                stack.push_async_callback(self._collector.close)
                every(self._tick, seconds=TICK, next_run_time=datetime.now(UTC))
                every(self._upkeep, seconds=UPKEEP_EVERY)
                self._parts.append(Part(self._publisher, lambda config: config.channels))
                channels = ", ".join(c.name for c in self._config.channels) or "the console"
                log.info("announcing on %s; sources: %d", channels, len(self._plan.sources))
            tasks = [asyncio.create_task(self._keep_running(part)) for part in self._parts]
            clock.start()
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            # Whether by a signal or a failure, each part ends in its own time: a post is finished.
            self._end()
            clock.shutdown()
            await asyncio.wait(tasks)
        await asyncio.gather(*tasks)

    def stop(self, task: asyncio.Future[None]) -> None:
        if self._stopping:
            task.cancel()
        self._end()

    def _end(self) -> None:
        self._stopping = True
        for part in self._parts:
            part.stop.set()

    async def _tick(self) -> None:
        await self._collector.tick(self._plan)

    async def _upkeep(self) -> None:
        await self._collector.upkeep(self._config, self._plan)

    async def _reload(self) -> None:
        try:
            if not (config := self._watch.poll()):
                return
            self._plan = make_plan(config)
        except ConfigError as error:
            log.error("keeping the old config: %s", error)
            return
        if replace(config.store, keep=1) != replace(self._config.store, keep=1):
            log.warning("changes under [store], other than `keep`, take effect at the next start")
        log.info("reloaded %s; sources: %d", config.path, len(config.sources))
        for part in self._parts:
            if part.settings(config) != part.settings(self._config):
                part.stop.set()
        self._config = config

    async def _keep_running(self, part: Part) -> None:
        """Run `part` until the daemon stops, starting it again whenever its settings change."""
        working: Config | None = None
        while not self._stopping:
            config = self._config
            part.stop.clear()
            try:
                await part.run(config, part.stop)
                working = config
            except SiteError as error:
                if working is None:
                    raise
                log.error("keeping the old [web] settings: %s", error)
                await part.run(working, part.stop)

    async def _site(self, config: Config, stop: asyncio.Event) -> None:
        settings = replace(config.web, **self._web)
        await serve(settings, backend(lambda: self._config, self._store), stop)

    async def _publisher(self, config: Config, stop: asyncio.Event) -> None:
        async with open_publisher(config, self._store, lambda: self._config) as publisher:
            await publisher.run(stop)

    async def _timelines(self, config: Config, stop: asyncio.Event) -> None:
        if config.readers.enabled:
            from aggregator.readers import worker

            await worker.run(self._store, config.readers, stop)
        await stop.wait()
