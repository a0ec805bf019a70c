"""One pass of the pipeline, for `fetch` and `run --once`."""

import asyncio
import time
from collections.abc import Collection, Mapping

from aggregator.fetcher import open_fetcher
from aggregator.health import count_cut
from aggregator.plan import Plan, adopt
from aggregator.prune import prune
from aggregator.schedule import SourceState, cron_slack
from aggregator.store.client import Store
from aggregator.store.connect import open_store
from aggregator.store.jobs import count_jobs
from jobwire.config import Config
from jobwire.notices import send_notices
from jobwire.reports import FetchLog, log, report_pruning
from jobwire.status import cut_in_words
from jobwire.wiring import make_plan, open_publisher

PROGRESS_EVERY = 3


async def run_once(config: Config) -> bool:
    """False if part of the work failed."""
    plan = make_plan(config)
    async with open_store(config.store) as store:
        fetched = await fetch_due(store, plan, plan.sources)
        report_pruning(await prune(store, plan, int(time.time())))
        await send_notices(config, store, time.time())
        async with open_publisher(config, store) as publisher:
            published = await publisher.drain()
        if config.readers.enabled:
            from aggregator.readers.worker import drain

            await drain(store, config.readers)
    return fetched and published


async def fetch_due(store: Store, plan: Plan, names: Collection[str], force: bool = False) -> bool:
    """Fetch those of `names` that are due. False if any failed."""
    now = time.time()
    states = await adopt(store, plan, now)
    due_by = {
        name: now + cron_slack(states.get(name, SourceState()), plan.sources[name].interval)
        for name in names
    }
    failed = await _fetch(store, plan, dict.fromkeys(names) if force else due_by)
    counts = {"failed": sum(failed), "not yet due": len(names) - len(failed)}
    log.info(
        "fetched %d of %d sources%s; %d jobs on the board",
        len(failed) - sum(failed),
        len(names),
        "".join(f", {count} {what}" for what, count in counts.items() if count),
        await count_jobs(store),
    )
    if cut := await count_cut(store, plan.keep):
        log.info(cut_in_words(cut, plan.keep))
    return not any(failed)


async def _fetch(store: Store, plan: Plan, due_by: Mapping[str, float | None]) -> list[bool]:
    """Whether each fetch that was made failed."""
    lines, failed = FetchLog(), []
    async with open_fetcher(store) as fetcher:

        async def fetch(name: str) -> None:
            if report := await fetcher.fetch_when_free(plan, name, due_by[name]):
                lines.add(report)
                failed.append(bool(report.state.error))

        waiting = {asyncio.create_task(fetch(name)) for name in due_by}
        try:
            while waiting:
                done, waiting = await asyncio.wait(
                    waiting, timeout=PROGRESS_EVERY, return_when=asyncio.FIRST_EXCEPTION
                )
                await asyncio.gather(*done)
                if waiting:
                    log.info("%d of %d sources done", len(due_by) - len(waiting), len(due_by))
        finally:
            for task in waiting:
                task.cancel()
            await asyncio.gather(*waiting, return_exceptions=True)
    return failed
