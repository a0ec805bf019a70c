"""One fetch of one source, from its lease to its next due time."""

import asyncio
import logging
import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from aggregator.fetching.plan import Plan, agreed_keep
from aggregator.fetching.schedule import SourceState, decode_state, pause_after
from aggregator.ingest import Intake, Rules, Tally, ingest, withdraw
from aggregator.ledger import OPEN_WHILE_UNLISTED, Visit, digest, listed_ids
from aggregator.store.client import Store
from aggregator.store.daily import day_of
from aggregator.store.keys import Key
from aggregator.store.leases import Lease
from aggregator.store.values import to_json
from sources.collect import collect, describe
from sources.http import Client
from sources.listing import Listing, SourceError, Validators
from sources.posting import Posting
from sources.settings import Source

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    source: str
    state: SourceState
    tally: Tally | None = None  # None if nothing had changed, or nothing came
    silent: bool = False


@dataclass(kw_only=True)
class Attempt:
    store: Store
    client: Client
    plan: Plan
    source: Source
    lease: Lease
    turn: asyncio.Lock
    force: bool = False
    clock: Callable[[], float] = time.time

    def __post_init__(self) -> None:
        self._started = self.clock()
        self._state = decode_state(self.lease.state)
        self._rules = self.plan.rules_of(self.source)
        self._address = digest(self.source.coverage)
        self._filter = self.plan.filter_of(self.source)
        self._first = self._state.address != self._address
        self._plain = self._state.needs_plain_fetch(self._started)
        # A filter on age changes its mind with time, so each plain fetch asks it again.
        ages = self._plain and "age:" in str(self._filter)
        self._review = self._first or ages or self._state.rules != self._rules

    async def download(self) -> Listing | SourceError:
        validators = self._state.validators
        if self._review or self.lease.cut.leaves_gap:
            validators = Validators(moved_to="" if self._first else validators.moved_to)
            self._plain = True
        try:
            return await collect(
                self.client,
                self.source,
                validators,
                is_known=partial(
                    self.store.redis.hexists, self.store.key(Key.SEEN, self.source.name)
                ),
                plain=self._plain,
                force=self.force,
            )
        except SourceError as error:
            return error

    async def record(self, result: Listing | SourceError) -> Report:
        if isinstance(result, SourceError):
            report = Report(self.source.name, await self._fail(result))
        else:
            report = await self._take(result)
        state = replace(report.state, settings=self.plan.settings_of(self.source))
        pause = pause_after(state, self.source.interval, result.retry_after, random.random())
        due = (self.clock() if state.error else self._started) + pause
        dates = report.tally.new if report.tally else []
        days = Counter(map(day_of, dates))
        await self.lease.finish(self.store, to_json(state), due, days)
        return report

    async def _fail(self, error: SourceError) -> SourceState:
        state = self._state.after_failure(error)
        unheard_for = self._started - (state.last_success or self._started)
        lapsed = state.failures >= 3 and unheard_for > OPEN_WHILE_UNLISTED
        if lapsed and state.open and not self.source.service.lists_all:
            await withdraw(self.store, self.source.name, int(self._started))
            return replace(state, rules="", open={})
        return state

    async def _take(self, listing: Listing) -> Report:
        state, now = self._state, int(self.clock())
        if listing.unchanged and not state.seems_empty:
            return Report(self.source.name, self._succeed(state, listing.validators, now))

        listed = len(listed_ids(listing))
        seems_empty = not listed and state.listed > 0 and not state.seems_empty
        previous = min(state.last_success or now, now)  # the clock may have been put back
        visit = Visit(
            source=self.source.name,
            service=self.source.service,
            now=now,
            previous=None if self._first else previous,
            review=self._review,
            complete=not (listing.incomplete or seems_empty),
        )
        rules = Rules(
            normalize=self.plan.normalize,
            keep=await agreed_keep(self.store, self.plan.keep, now),
            filter=self._filter,
            describe=self._describe if self.source.service.describes else None,
        )
        tally = await ingest(Intake(self.store, listing, visit, rules, self.lease, self.turn))

        state = replace(state.after_new_jobs(now) if tally.unseen else state, open=dict(tally.open))
        if listing.incomplete:
            why = f"incomplete: {listing.incomplete}"
            state = state.after_failure(SourceError(why, retry_after=listing.retry_after))
            state = replace(state, validators=Validators())
        else:
            # Validators are saved last, and only once nothing is left to do for this body.
            validators = Validators() if tally.undescribed else listing.validators
            state = replace(
                self._succeed(state, validators, now),
                listed=state.listed if seems_empty else listed,
                skipped=listing.skipped,
                seems_empty=seems_empty,
                has_listed=listed > 0 or (state.has_listed and not self._first),
            )
        return Report(self.source.name, state, tally, silent=self._first)

    def _succeed(self, state: SourceState, validators: Validators, now: int) -> SourceState:
        return replace(
            state,
            rules=self._rules,
            address=self._address,
            validators=validators,
            last_success=now,
            last_plain=now if self._plain else state.last_plain,
            conditional_fetches=0 if self._plain else state.conditional_fetches + 1,
            error="",
            failures=0,
            busy=0,
            offline=False,
        )

    async def _describe(self, posting: Posting) -> Posting | None:
        try:
            return await describe(self.client, self.source, posting)
        except SourceError as error:
            log.warning("%s: no description yet for %s: %s", self.source.name, posting.id, error)
            return None
