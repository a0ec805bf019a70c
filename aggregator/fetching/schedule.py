"""What is remembered of each source between fetches, and when it is next due."""

import math
from collections.abc import Collection

from msgspec import Struct
from msgspec.json import Decoder
from msgspec.structs import replace

from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.values import to_json
from sources.durations import DAY, HOUR, MINUTE
from sources.listing import SourceError, Validators

# Some servers answer 304 whatever has changed, so a plain fetch follows this many, or a day.
CONDITIONAL_FETCHES = 12
OFFLINE_RETRY = 20
LONGEST_BACK_OFF = 6 * HOUR
LONGEST_RETRY_AFTER = DAY


class SourceState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    # Digests, since an address may hold a secret.
    settings: str = ""  # at the last attempt: a change makes the source due
    rules: str = ""  # at the last success: a change calls for a fresh look at every job
    address: str = ""  # at the last success: a change makes the next fetch silent

    validators: Validators = Validators()
    last_success: int | None = None
    last_plain: int = 0
    conditional_fetches: int = 0

    error: str = ""
    failures: int = 0  # in a row
    busy: int = 0  # how many of those named a time to come back
    offline: bool = False

    listed: int = 0
    skipped: int = 0
    open: dict[str, int] = {}  # its wanted, open jobs, counted by the source that had each first
    seems_empty: bool = False  # it listed nothing once; a second time will be believed
    has_listed: bool = False
    last_new: int | None = None
    usual_gap: float | None = None  # seconds between fetches that bring something new

    def needs_plain_fetch(self, now: float) -> bool:
        return self.conditional_fetches >= CONDITIONAL_FETCHES or now - self.last_plain >= DAY

    def after_failure(self, error: SourceError) -> "SourceState":
        failures = self.failures + (not error.offline)
        busy = self.busy + (error.retry_after is not None)
        return replace(self, error=str(error), failures=failures, busy=busy, offline=error.offline)

    def after_new_jobs(self, now: int) -> "SourceState":
        if self.last_new is None:
            return replace(self, last_new=now)
        gap = now - self.last_new
        usual = gap if self.usual_gap is None else 0.8 * self.usual_gap + 0.2 * gap
        return replace(self, last_new=now, usual_gap=round(usual))


decode_state = Decoder(SourceState).decode


def pause_after(
    state: SourceState, interval: float, retry_after: float | None, luck: float
) -> float:
    """Seconds until the next fetch. `luck`, from 0 to 1, keeps sources from falling into step."""
    if state.offline:
        return min(interval, OFFLINE_RETRY)
    backed_off = interval * 2 ** min(max(state.failures - 1, 0), 4)
    pause = min(backed_off, max(interval, LONGEST_BACK_OFF))
    asked = min(retry_after or 0, LONGEST_RETRY_AFTER)
    return max(pause, asked) + luck * min(0.1 * interval, 2 * MINUTE)


def cron_slack(state: SourceState, interval: float) -> float:
    """How early a one-off run may fetch. Without it, an hourly cron would miss every other hour."""
    return 0 if state.error else min(0.15 * interval, 3 * MINUTE)


async def read_state(store: Store, name: str) -> SourceState:
    return decode_state(await store.redis.hget(store.key(Key.SOURCES), name) or "{}")


async def read_states(store: Store) -> dict[str, SourceState]:
    stored = await store.redis.hgetall(store.key(Key.SOURCES))
    return {name: decode_state(text) for name, text in stored.items()}


async def due_times(store: Store, until: float = math.inf) -> dict[str, float]:
    """Soonest first."""
    return dict(await store.redis.zrangebyscore(store.key(Key.DUE), "-inf", until, withscores=True))


async def make_due(store: Store, names: Collection[str]) -> None:
    if names:
        await store.redis.zadd(store.key(Key.DUE), dict.fromkeys(names, 0))


async def silence_sources(store: Store) -> None:
    """Make every source's next fetch a first one, which announces nothing, and due now."""
    states = await read_states(store)
    for name, state in states.items():
        await store.redis.hset(store.key(Key.SOURCES), name, to_json(replace(state, address="")))
    await make_due(store, states)
