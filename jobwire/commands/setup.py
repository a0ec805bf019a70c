"""Getting started: `init`, `check` and `demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import BadUsage, asynchronous, config_path, with_config

if TYPE_CHECKING:
    from jobwire.config import Config

STARTER = Path(__file__).parents[1] / "starter.toml"


@click.command()
def init() -> None:
    """Write a starter config."""
    path = config_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(STARTER.read_bytes())
    except FileExistsError:
        raise BadUsage(
            f"{path} already exists. Remove it, or name another with --config."
        ) from None
    except OSError as error:
        raise BadUsage(f"{path}: {error.strerror}") from None
    click.echo(f"Wrote {path}. Start with `jobwire run`.", err=True)


@click.command()
@with_config
async def check(config: Config) -> int:
    """Check the config, the store and each channel's credentials. Posts nothing."""
    import asyncio

    from aggregator.store.checks import warnings
    from aggregator.store.connect import open_store
    from jobwire.wiring import make_plan
    from publisher.check import check_channel

    make_plan(config)
    if config.web.templates:
        from web.links import Links
        from web.templating import make_templates, static_files

        make_templates(config.web, lambda _: None, Links(config.web.root), static_files(config.web))
    click.echo(f"config: ok (sources: {len(config.sources)}, channels: {len(config.channels)})")
    async with open_store(config.store) as store:
        for line in [f"warning: {warning}" for warning in await warnings(store)] or ["ok"]:
            click.echo(f"store: {line}")
        problems = await asyncio.gather(*(check_channel(store, each) for each in config.channels))
    for channel, problem in zip(config.channels, problems, strict=True):
        click.echo(f"channel {channel.name}: {problem or 'ok'}")
    return 1 if any(problems) else 0


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True)
@asynchronous
async def demo(port: int) -> None:
    """Run against a made-up board. Needs no config or network, and keeps nothing."""
    from jobwire.demo import run_demo

    await run_demo(port)


COMMANDS = (init, check, demo)
