"""`run`, and its parts as commands of their own: `fetch`, `prune` and `serve`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import BadUsage, with_config, with_store

if TYPE_CHECKING:
    from aggregator.store.client import Store
    from jobwire.config import Config


@click.command()
@click.option("--once", is_flag=True, help="Fetch, prune and publish once, then exit. For cron.")
@with_config
async def run(config: Config, once: bool) -> int:
    """Fetch, prune, publish and serve, until stopped."""
    if once:
        from jobwire.once import run_once

        return 0 if await run_once(config) else 1
    from jobwire.daemon import run_daemon

    await run_daemon(config)
    return 0


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--force", is_flag=True, help="Ignore due times and back-off.")
@with_store
async def fetch(config: Config, store: Store, names: tuple[str, ...], force: bool) -> int:
    """Fetch the sources that are due."""
    from jobwire.once import fetch_due
    from jobwire.tables import suggest
    from jobwire.wiring import make_plan

    plan = make_plan(config)
    for name in names:
        if name not in plan.sources:
            raise BadUsage(f'{config.path} has no source "{name}". {suggest(name, plan.sources)}')
    return 0 if await fetch_due(config, store, plan, set(names) or plan.sources, force) else 1


@click.command()
@with_store
async def prune(config: Config, store: Store) -> None:
    """Remove expired jobs, and all but the newest `keep`."""
    from aggregator import prune as pruner
    from aggregator.store.jobs import count_jobs
    from jobwire.reports import log, report_pruning
    from jobwire.wiring import make_plan

    report_pruning(await pruner.prune(store, make_plan(config), int(time.time())))
    log.info("%d jobs on the board", await count_jobs(store))


@click.command()
@with_config
async def serve(config: Config) -> None:
    """Serve the site, without fetching or publishing."""
    from jobwire.daemon import run_daemon

    await run_daemon(config, site_only=True)


COMMANDS = (run, fetch, prune, serve)
