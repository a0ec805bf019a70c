"""How each source is doing, and how much of what they list fits on the board."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from aggregator.fetching.schedule import SourceState, due_times, read_states
from aggregator.store.client import Store
from aggregator.store.jobs import count_jobs
from aggregator.store.keys import Key
from sources.addresses import without_secrets
from sources.durations import WEEK, in_words
from sources.settings import Source

Condition = Literal["ok", "waiting", "failing", "dead", "moved", "silent"]

DEAD_AFTER = 3
# A source that asks us to come back later is only busy, unless it never says anything else.
DEAD_THOUGH_BUSY_AFTER = 20


class SourceStatus(Struct, kw_only=True):
    name: str
    type: str
    condition: Condition
    note: str  # the condition in plain words; like `error`, not for the public
    error: str | None
    failures: int
    listed: int  # by the source, at the last success
    skipped: int
    jobs: int  # open and wanted, whether or not `keep` has room for them
    last_success: int | None
    next_fetch: int


def diagnose(state: SourceState, lists_all: bool) -> tuple[Condition, str]:
    if state.failures - state.busy >= DEAD_AFTER or state.failures >= DEAD_THOUGH_BUSY_AFTER:
        return "dead", f"{state.failures} failures in a row: {state.error}"
    if state.error:
        return "failing", state.error
    if state.last_success is None:
        return "waiting", "not fetched yet"
    if state.seems_empty or (state.has_listed and not state.listed):
        return "silent", "it used to list jobs, and now lists none"
    if moved_to := state.validators.moved_to:
        return "moved", f"moved to {without_secrets(moved_to)}; update its `url`"
    if state.last_new and state.usual_gap is not None and not lists_all:
        quiet = state.last_success - state.last_new
        if quiet > max(WEEK, 10 * state.usual_gap):
            return "silent", f"nothing new for {in_words(quiet)}, far longer than usual"
    return "ok", f"{state.skipped} unreadable, skipped" if state.skipped else ""


async def source_statuses(
    store: Store, sources: Sequence[Source], now: float
) -> list[SourceStatus]:
    states = await read_states(store)
    due = await due_times(store)

    def status(source: Source) -> SourceStatus:
        state = states.get(source.name, SourceState())
        condition, note = diagnose(state, source.service.lists_all)
        return SourceStatus(
            name=source.name,
            type=source.type,
            condition=condition,
            note=note,
            error=state.error or None,
            failures=state.failures,
            listed=state.listed,
            skipped=state.skipped,
            jobs=sum(state.open.values()),
            last_success=state.last_success,
            next_fetch=int(max(due.get(source.name, 0), now)),
        )

    return [status(source) for source in sources]


async def count_cut(store: Store, keep: int) -> int:
    """How many open jobs are not on the board because of `keep`."""
    shown = await count_jobs(store)
    if shown < keep:
        return 0
    hidden: int = await store.redis.hlen(store.key(Key.STASH))
    states = await read_states(store)
    # A copy is counted by the source that had it first, unless that one is gone.
    jobs = sum(
        count
        for name, state in states.items()
        for first, count in state.open.items()
        if first == name or first not in states
    )
    return max(0, jobs - shown - hidden)
