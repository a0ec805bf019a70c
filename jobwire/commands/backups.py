"""`backup` and `restore`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import BadUsage, with_store

if TYPE_CHECKING:
    from aggregator.store.backup.scope import Scope
    from aggregator.store.client import Store
    from jobwire.config import Config


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_store
async def backup(config: "Config", store: "Store", file: Path) -> None:
    """Write all that is stored to FILE. Channels' login tokens are left out."""
    from aggregator.store.backup.save import save_backup

    if file.resolve() == config.path.resolve():
        raise BadUsage(f"{file} is the config. Name the file to write, such as board.backup")
    try:
        jobs = await save_backup(store, board_scope(), file)
    except OSError as error:
        raise click.ClickException(f"can't write {file}: {error.strerror}") from None
    click.echo(f"Backed up the store to {file}. Open jobs: {jobs:,}", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--resume", is_flag=True, help="For a move: send what waits, and miss no new job.")
@click.option("--force", is_flag=True, help="Replace what the store holds.")
@with_store
async def restore(config: "Config", store: "Store", file: Path, resume: bool, force: bool) -> None:
    """Load a backup into an empty store.

    So that an old backup repeats no post, waiting posts are marked as in doubt and each source's
    next fetch is silent.
    """
    from aggregator.store.backup.restore import restore_backup
    from aggregator.store.jobs import count_jobs

    prepare = None if resume else partial(_repeat_nothing, config)
    try:
        await restore_backup(store, board_scope(), file, replace=force, prepare=prepare)
    except OSError as error:
        raise click.ClickException(f"can't read {file}: {error.strerror or error}") from None
    click.echo(f"Restored {file}. Open jobs: {await count_jobs(store):,}", err=True)
    if not resume:
        click.echo("Waiting posts are in doubt, and each source's next fetch is silent.", err=True)


def board_scope() -> "Scope":
    from aggregator.readers.keys import ReaderKey
    from aggregator.store.backup.scope import scope_of
    from aggregator.store.keys import Key
    from publisher.keys import LOGIN_PREFIX, PublisherKey

    return scope_of([*Key, *PublisherKey, *ReaderKey], left_out=[LOGIN_PREFIX])


async def _repeat_nothing(config: "Config", store: "Store") -> None:
    from aggregator.fetching.schedule import silence_sources
    from publisher.recovery import doubt_waiting

    await doubt_waiting(store, config.channels)
    await silence_sources(store)
