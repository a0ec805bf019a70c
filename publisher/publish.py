"""The publisher as a whole: admission, chores and a courier for each channel."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from aggregator.stopping import until
from aggregator.store.changes import ChangesLost, changes_after, latest_change
from aggregator.store.client import Store
from aggregator.store.outage import Outage, Work
from publisher.admission import admit
from publisher.channels import open_channel
from publisher.courier import Courier
from publisher.keys import Stage
from publisher.links import LinkCheck, LinkChecks
from publisher.outbox import Outbox
from publisher.pace import WORK, Timing, next_post
from publisher.roster import audience, enrol, left_behind
from publisher.settings import ChannelSettings, or_console
from publisher.withdrawal import withdraw_closed, withdraw_hidden
from sources.durations import in_words

log = logging.getLogger(__name__)

_BLOCK = 4  # seconds that one blocking call to the store may take
_CHORES_EVERY = 20


class Publisher:
    def __init__(
        self,
        store: Store,
        channels: Sequence[ChannelSettings],
        link_is_gone: LinkCheck,
        timing: Timing | None = None,
    ) -> None:
        self._store = store
        self._configured = channels
        self._channels = or_console(channels)
        self._link_is_gone = link_is_gone
        self._timing = timing or Timing()
        self._cursor: str | None = None
        self._chores_at = -math.inf
        self._outage = Outage(log, "publishing waits for the store: %s")

    async def run(self, stop: asyncio.Event) -> None:
        """Publish until `stop` is set. A post that is on its way then is seen through."""
        async with self._couriers() as couriers, asyncio.TaskGroup() as tasks:
            for courier in couriers:
                tasks.create_task(self._repeat(partial(_serve, courier, stop), stop))
            await until(stop, self._repeat(self._follow, stop))

    async def drain(self) -> bool:
        """Send all that the limits allow. False if a channel or a post failed."""
        await self._admit()
        await self._sweep()
        await self._chores()
        return await self._work_off(WORK)

    async def retract(self) -> bool:
        """Delete the posts that are due for it, and post nothing. False if any remain."""
        await self._sweep()
        return await self._work_off([stage for stage in WORK if stage is not Stage.READY])

    async def _follow(self) -> None:
        if time.monotonic() > self._chores_at + _CHORES_EVERY:
            await self._chores()
        if self._cursor is None:
            cursor = await latest_change(self._store)
            await self._sweep()
            self._cursor = cursor
        await self._admit()
        try:
            changes = await changes_after(self._store, self._cursor, wait=_BLOCK)
        except ChangesLost:
            self._cursor, self._chores_at = None, -math.inf
            return
        closed = {ref for change in changes for ref in change.closed}
        for settings in self._channels:
            if closed:
                await withdraw_closed(self._store, settings, closed)
            if any(change.hidden for change in changes):
                await withdraw_hidden(self._store, settings)
        if changes:
            self._cursor = changes[-1].id

    async def _admit(self) -> None:
        await admit(self._store, await audience(self._store, self._configured, time.time()))

    async def _sweep(self) -> None:
        for settings in self._channels:
            await withdraw_closed(self._store, settings)
            await withdraw_hidden(self._store, settings)

    async def _chores(self) -> None:
        now = time.time()
        await enrol(self._store, self._configured, now)
        if self._chores_at == -math.inf:
            for name, count in (await left_behind(self._store, self._configured, now)).items():
                log.warning("%s is not in this config, and keeps %d waiting posts", name, count)
        for settings in self._channels:
            outbox, before = Outbox(self._store, settings.name), now - settings.max_age
            stale = await outbox.queued_refs(before)
            if expired := await outbox.unqueue(stale, Stage.EXPIRED, before, now):
                log.info("%s: %d waited longer than max_age and expired", settings.name, expired)
        self._chores_at = time.monotonic()

    async def _work_off(self, stages: Collection[Stage]) -> bool:
        async with self._couriers() as couriers:
            # One channel's trouble with the store must not cut short another's send.
            drains = [self._drain(courier, stages) for courier in couriers]
            results = await asyncio.gather(*drains, return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return all(results)

    async def _drain(self, courier: Courier, stages: Collection[Stage]) -> bool:
        settings, name, started = courier.settings, courier.settings.name, time.time()
        while True:
            wait = await _seen_through(courier.step(stages))
            if not wait:
                continue
            snapshot = await courier.outbox.look(time.time())
            meter = snapshot.meter
            if wait > self._timing.patience or (
                meter.blocked_account and meter.failed_at > started
            ):
                break
            await asyncio.sleep(wait)
        left = snapshot.due.keys() & stages
        at, limit = next_post(snapshot, settings, time.time())
        # An old error is no failure of this run while a limit holds the queue anyway.
        failing = Stage.READY in left and (
            meter.blocked_account == settings.account or (meter.error and limit in ("failures", ""))
        )
        if Stage.READY in left:
            pause = in_words(max(wait, at - time.time()))
            if failing:
                log.warning("%s keeps its queue; next try in %s: %s", name, pause, meter.error)
            else:
                log.info("%s: next post in %s (%s)", name, pause, limit or "a retry")
        return not (courier.gave_up or failing or left - {Stage.READY})

    async def _repeat(self, work: Work, stop: asyncio.Event) -> None:
        while not stop.is_set():
            if not await self._outage.attempt(work):
                await until(stop, asyncio.sleep(1))

    @asynccontextmanager
    async def _couriers(self) -> AsyncIterator[list[Courier]]:
        links = LinkChecks(self._link_is_gone, self._timing.link_check)
        async with AsyncExitStack() as stack:
            yield [
                Courier(
                    Outbox(self._store, settings.name, settings.max_per_day),
                    await stack.enter_async_context(open_channel(self._store, settings)),
                    links.is_gone,
                    self._timing,
                )
                for settings in self._channels
            ]


async def _serve(courier: Courier, stop: asyncio.Event) -> None:
    wait = await courier.step()
    if wait >= 1:
        # Redis ends a blocking call up to a tenth of a second late, so the last stretch is slept.
        await until(stop, courier.outbox.wait_for_work(min(wait - 0.5, _BLOCK)))
    elif wait:
        await until(stop, asyncio.sleep(wait))


async def _seen_through(step: Awaitable[float]) -> float:
    """Ctrl-C lets a post on its way finish, since cutting it off would leave it in doubt."""
    task = asyncio.ensure_future(step)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
