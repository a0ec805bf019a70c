"""What every command needs: the config, the store, and an exit status."""

import functools
import signal
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from jobwire.config import Config

Command = Callable[..., Awaitable[int | None]]


class BadUsage(click.ClickException):
    exit_code = 2


def utf8_text(argument: str) -> str:
    try:
        return argument.encode().decode()
    except UnicodeEncodeError:
        raise click.BadParameter("it is not UTF-8 text") from None


def config_path() -> Path:
    path: Path = click.get_current_context().find_root().params["config"]
    return path


def asynchronous(command: Command) -> Callable[..., None]:
    """Run `command(**options)`, and exit with the status that it returns."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        import asyncio

        import uvloop

        from jobwire.signals import on_stop

        async def work() -> int:
            # Unwind as on Ctrl-C, so that leases and the private server are let go.
            task = asyncio.ensure_future(command(**options))
            on_stop(task.cancel, (signal.SIGTERM, signal.SIGHUP))
            return await task or 0

        try:
            status = uvloop.run(work())
        except asyncio.CancelledError:
            raise click.Abort from None
        except Exception as error:
            if message := _in_plain_words(error):
                raise message from None
            raise
        click.get_current_context().exit(status)

    return run


def with_config(command: Command) -> Callable[..., None]:
    """Run `command(config, **options)`."""

    @functools.wraps(command)
    async def run(**options: Any) -> int | None:
        from jobwire.config import load_config

        return await command(load_config(config_path()), **options)

    return asynchronous(run)


def with_store(command: Command) -> Callable[..., None]:
    """Run `command(config, store, **options)`."""

    @functools.wraps(command)
    async def run(config: "Config", **options: Any) -> int | None:
        return await on_store(command, config, **options)

    return with_config(run)


async def on_store(command: Command, config: "Config", **options: Any) -> int | None:
    from aggregator.store.private.launch import head_start

    if not config.store.url:
        await head_start(config.store.data_dir)
    from aggregator.store.connect import open_store

    async with open_store(config.store) as store:
        return await command(config, store, **options)


def _in_plain_words(error: Exception) -> click.ClickException | None:
    from aggregator.store.errors import STORE_FAILURES, explain
    from jobwire.config import ConfigError
    from web.errors import ListenError, SiteError

    if isinstance(error, ListenError):  # the port may be free at the next try
        return click.ClickException(str(error))
    if isinstance(error, ConfigError | SiteError):
        return BadUsage(str(error))
    return click.ClickException(explain(error)) if isinstance(error, STORE_FAILURES) else None
