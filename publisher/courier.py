"""Works through one channel's outbox, one delivery at a time, under the channel's lease."""

import asyncio
import logging
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from aggregator.store.errors import STORE_FAILURES
from publisher.channels.base import Channel
from publisher.delivery import Delivery
from publisher.keys import Stage
from publisher.links import LinkCheck
from publisher.moves import Move, Referee, wait_of
from publisher.outbox import Claim, Outbox
from publisher.outcomes import Failure, RateLimited, Rejected
from publisher.pace import WORK, Meter, Timing, next_task
from publisher.withdrawal import is_withdrawn, retract, still_open

log = logging.getLogger(__name__)

_BUSY = 0.25  # seconds between looks while another publisher holds the lease
_RECORDING_ATTEMPTS = 12  # a second apart: enough to ride out a restart of the store


class Courier:
    def __init__(
        self, outbox: Outbox, channel: Channel[Any], link_is_gone: LinkCheck, timing: Timing
    ) -> None:
        self.outbox = outbox
        self.settings = channel.settings
        self.gave_up = False  # on some delivery, which now needs the operator
        self._channel = channel
        self._link_is_gone = link_is_gone
        self._lease = timing.lease
        self._referee = Referee(
            self.settings, timing, channel.drops_repeats, channel.finds, channel.deletes
        )

    async def step(self, stages: Collection[Stage] = WORK) -> float:
        """Do one piece of work if any is due. Returns the seconds until the next may be."""
        snapshot = await self.outbox.look(time.time())
        now = time.time()
        stage, wait = next_task(snapshot, self.settings, self._referee.timing, now, stages)
        if wait:
            return wait
        if snapshot.leased_for:
            return min(snapshot.leased_for, _BUSY)
        if claim := await self.outbox.claim(stage, snapshot.turn, self._lease, now):
            work = {
                Stage.READY: self._send,
                Stage.SENDING: self._take_over,
                Stage.CHECKING: self._find_out,
                Stage.RETRACTING: self._delete,
            }[stage]
            renewal = asyncio.create_task(self._keep_lease(claim))
            try:
                if move := await work(claim, snapshot.meter):
                    await self._settle(claim, move)
            finally:
                renewal.cancel()
        return 0

    async def _send(self, claim: Claim, meter: Meter) -> Move | None:
        delivery, now = claim.delivery, time.time()
        job = delivery.job and await still_open(self.outbox.store, delivery.job, now)
        withdrawn, stale = delivery.job and not job, delivery.is_stale(self.settings.max_age, now)
        if delivery.in_doubt and (withdrawn or stale):
            return Move(Stage.CHECKING, now, delivery, meter)
        if withdrawn:
            log.info("%s: %s is no longer open", self.settings.name, delivery.label)
            return Move(None, now, delivery, meter, count="dropped")
        if stale:
            return Move(Stage.EXPIRED, now, replace(delivery, reason=""), meter)
        if job and not delivery.post:
            delivery = replace(delivery, job=replace(job, description=""))
            checked = self.settings.check_links and not delivery.resent
            if checked and await self._link_is_gone(job.url):
                return Move(Stage.EXPIRED, now, replace(delivery, reason="its link is gone"), meter)
        try:
            with self._channel.failures():
                await self._channel.prepare()
                post = delivery.post or self._channel.compose(delivery)
        except Failure as failure:
            self._warn(delivery, failure)
            return Move(Stage.REJECTED, now, replace(delivery, reason=str(failure)), meter)

        sending = self._referee.sending(delivery, meter, post, time.time())
        if not await self._begin(claim, sending):
            return None
        try:
            with self._channel.failures():
                sent = await self._channel.send(post, delivery)
        except Failure as failure:
            self._warn(delivery, failure)
            return self._referee.failed(sending.delivery, sending.meter, failure, time.time())
        return self._referee.sent(sending.delivery, sending.meter, sent, time.time())

    async def _begin(self, claim: Claim, sending: Move) -> bool:
        try:
            started = time.monotonic()
            owned = await self.outbox.begin(claim, sending, self._lease, time.time())
            # After a stall, the answer may be older than the lease.
            while owned and time.monotonic() - started > self._lease / 2:
                started = time.monotonic()
                owned = await self.outbox.renew(claim, self._lease)
        except STORE_FAILURES:
            # The record may have been written all the same, and would pass for a doubt.
            unsent = replace(sending.delivery, post=claim.delivery.post)
            await self._settle(claim, self._referee.not_posted(unsent, sending.meter, time.time()))
            raise
        return owned

    async def _take_over(self, claim: Claim, meter: Meter) -> Move:
        delivery = replace(claim.delivery, reason="its publisher stopped while sending it")
        self._warn(delivery, delivery.reason)
        return self._referee.doubted(delivery, meter, time.time())

    async def _find_out(self, claim: Claim, meter: Meter) -> Move:
        delivery, now = claim.delivery, time.time()
        if self._channel.drops_repeats and not delivery.is_stale(self.settings.max_age, now):
            job = delivery.job
            if not job or await still_open(self.outbox.store, job, now):
                return self._referee.safe_to_resend(delivery, meter, now)
        try:
            with self._channel.failures():
                found = await self._channel.find(delivery)
        except Failure as failure:
            self._warn(delivery, f"can't tell whether it was posted: {failure}")
            if isinstance(failure, Rejected):
                return Move(Stage.UNKNOWN, now, delivery, meter)
            return self._referee.still_in_doubt(delivery, meter, time.time(), wait_of(failure))
        if found:
            return self._referee.found(delivery, meter, found, now)
        return self._referee.safe_to_resend(replace(delivery, in_doubt=False), meter, now)

    async def _delete(self, claim: Claim, meter: Meter) -> Move:
        try:
            with self._channel.failures():
                await self._channel.delete(claim.delivery)
        except Failure as failure:
            self._warn(claim.delivery, f"its post was not deleted: {failure}")
            self.gave_up |= isinstance(failure, Rejected)
            return self._referee.not_retracted(claim.delivery, meter, failure, time.time())
        return Move(None, 0, claim.delivery, meter, count="retracted")

    async def _settle(self, claim: Claim, move: Move) -> None:
        name, delivery = self.settings.name, move.delivery
        for attempts_left in reversed(range(_RECORDING_ATTEMPTS)):
            try:
                owned = await self.outbox.settle(claim, move, time.time())
                break
            except STORE_FAILURES:
                if not attempts_left:
                    raise
                await asyncio.sleep(1)
        if not owned:
            log.warning("%s: another publisher has taken over %s", name, delivery.label)
            return
        self.gave_up |= move.to in (Stage.REJECTED, Stage.UNKNOWN)
        if move.count in ("sent", "retracted"):
            log.info("%s: %s %s", name, move.count, delivery.label)
        elif move.to is Stage.EXPIRED:
            log.info("%s: %s expired: %s", name, delivery.label, delivery.reason or "too old")
        elif move.to is Stage.UNKNOWN:
            log.warning("%s: %s is in doubt; see `jobwire posts`", name, delivery.label)
        # The job may have gone while its post was on the way, unseen by whoever swept for it.
        job = delivery.job if move.to is Stage.POSTED else None
        if job and await is_withdrawn(self.outbox.store, job, closing_counts=self.settings.retract):
            await retract(self.outbox, [claim.id])

    async def _keep_lease(self, claim: Claim) -> None:
        while True:
            await asyncio.sleep(self._lease / 4)
            with suppress(*STORE_FAILURES):
                await self.outbox.renew(claim, self._lease)

    def _warn(self, delivery: Delivery, problem: Failure | str) -> None:
        level = logging.INFO if isinstance(problem, RateLimited) else logging.WARNING
        log.log(level, "%s: %s: %s", self.settings.name, delivery.label, problem)
