"""`run`, and its parts as commands of their own: `fetch`, `prune` and `serve`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import BadUsage, on_store, with_config, with_store

if TYPE_CHECKING:
    from aggregator.store.client import Store
    from jobwire.config import Config

_host = click.option("--host", help="The address to listen on, in place of `host` under [web].")
_port = click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Likewise, in place of `port`."
)


@click.command()
@click.option("--once", is_flag=True, help="Fetch, prune and publish once, then exit. For cron.")
@_host
@_port
@with_config
async def run(config: Config, once: bool, host: str | None, port: int | None) -> int | None:
    """Fetch, prune, publish and serve, until stopped."""
    if once:
        return await on_store(_run_once, config)
    from jobwire.daemon import run_daemon

    await run_daemon(config, host=host, port=port)
    return 0


async def _run_once(config: Config, store: Store) -> int:
    from jobwire.once import run_once

    return 0 if await run_once(config, store) else 1


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--force", is_flag=True, help="Ignore due times and back-off.")
@with_store
async def fetch(config: Config, store: Store, names: tuple[str, ...], force: bool) -> int:
    """Fetch the sources that are due, and prune."""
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
    from aggregator.fetching.plan import adopt
    from aggregator.store.jobs import count_jobs
    from jobwire.reports import log, report_pruning
    from jobwire.wiring import make_plan

    plan, now = make_plan(config), int(time.time())
    await adopt(store, plan, now)  # or putting `keep` back would look like no change
    report_pruning(await pruner.prune(store, plan, now))
    log.info("%d jobs on the board", await count_jobs(store))


@click.command()
@_host
@_port
@with_config
async def serve(config: Config, host: str | None, port: int | None) -> None:
    """Serve the site, without fetching or publishing."""
    from jobwire.daemon import run_daemon

    await run_daemon(config, site_only=True, host=host, port=port)


COMMANDS = (run, fetch, prune, serve)
