"""One pass of the pipeline, for `fetch` and `run --once`."""

import asyncio
import math
import time
from collections.abc import Collection

from aggregator.fetching.attempt import Report
from aggregator.fetching.health import count_cut
from aggregator.fetching.plan import Plan, adopt, next_to_refill
from aggregator.fetching.schedule import SourceState, cron_slack, due_times
from aggregator.prune import prune
from aggregator.store.client import Store
from aggregator.store.jobs import count_jobs
from jobwire.config import Config
from jobwire.notices import send_notices
from jobwire.reports import FetchLog, log, report_pruning
from jobwire.status import cut_in_words
from jobwire.wiring import make_plan, open_publisher
from jobwire.workers import Round, fetch_round

PROGRESS_EVERY = 3


async def run_once(config: Config, store: Store) -> bool:
    """False if part of the work failed."""
    plan = make_plan(config)
    fetched = await fetch_due(config, store, plan, plan.sources)
    await send_notices(config, store, time.time())
    async with open_publisher(config, store) as publisher:
        published = await publisher.drain()
    if config.readers.enabled:
        from aggregator.readers.worker import drain

        await drain(store, config.readers)
    return fetched and published


async def fetch_due(
    config: Config, store: Store, plan: Plan, names: Collection[str], force: bool = False
) -> bool:
    """Fetch those of `names` that are due, and prune. False if any failed."""
    due = await _choose(store, plan, names, force)
    lines = FetchLog()
    failures: dict[str, bool] = {}

    def tell(report: Report) -> None:
        lines.add(report)
        failures[report.source] = bool(report.state.error)

    async def show_progress() -> None:
        while True:
            await asyncio.sleep(PROGRESS_EVERY)
            log.info("%d of %d sources done", len(failures), len(due))

    progress = asyncio.create_task(show_progress())
    try:
        await fetch_round(store, config.store, plan, due, tell)
        report_pruning(await prune(store, plan, int(time.time())))
        # One source may have been fetched before another's closures left room for its jobs.
        untried = set(failures)
        while name := await next_to_refill(store, plan, untried, time.time()):
            untried.remove(name)
            await fetch_round(store, config.store, plan, {name: math.inf}, tell)
    finally:
        progress.cancel()

    failed = sum(failures.values())
    counts = {"failed": failed, "not yet due": len(names) - len(failures)}
    log.info(
        "fetched %d of %d sources%s; %d jobs on the board",
        len(failures) - failed,
        len(names),
        "".join(f", {count} {what}" for what, count in counts.items() if count),
        await count_jobs(store),
    )
    if not plan.sources:
        log.info("%s has no sources. `jobwire add URL` adds one.", config.path)
    if cut := await count_cut(store, plan.keep):
        log.info(cut_in_words(cut, plan.keep))
    return not failed


async def _choose(store: Store, plan: Plan, names: Collection[str], force: bool) -> Round:
    now = time.time()
    states = await adopt(store, plan, now)
    if force:
        return dict.fromkeys(names)
    due_at = await due_times(store)
    due_by = {
        name: now + cron_slack(states.get(name, SourceState()), plan.sources[name].interval)
        for name in names
    }
    return {name: by for name, by in due_by.items() if due_at.get(name, 0) <= by}
