"""`publish`, `announce` and `posts`."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from jobwire.commands.context import BadUsage, utf8_text, with_store

if TYPE_CHECKING:
    from aggregator.store.client import Store
    from jobwire.config import Config
    from publisher.aside import SetAside


@click.command()
@click.option("--dry-run", is_flag=True, help="Print the text of all that waits; change nothing.")
@with_store
async def publish(config: Config, store: Store, dry_run: bool) -> int:
    """Send all that the channels' limits allow."""
    if dry_run:
        return await _rehearse(config, store)
    from jobwire.wiring import open_publisher

    async with open_publisher(config, store) as publisher:
        return 0 if await publisher.drain() else 1


async def _rehearse(config: Config, store: Store) -> int:
    from publisher.rehearsal import rehearse
    from publisher.settings import or_console

    status = 0
    for settings in or_console(config.channels):
        texts = [text async for text in rehearse(store, settings, time.time())]
        cost = f", ${len(texts) * settings.price:.2f} if all are sent" if settings.price else ""
        click.echo(f"{settings.name}: {len(texts)} waiting{cost}", err=True)
        for text in texts:
            failed = not isinstance(text, str)
            click.echo(text, err=failed)
            status |= failed
    return status


@click.command()
@click.argument("ref", metavar="SOURCE:ID", type=utf8_text)
@with_store
async def announce(config: Config, store: Store, ref: str) -> None:
    """Queue a stored job by hand."""
    from publisher import admission

    if not await admission.announce(store, ref):
        raise click.ClickException(f"no open job is named {ref!r}; `jobwire list` shows the ids")
    click.echo(f"Queued {ref}.", err=True)


def _choosing(command: Callable[..., None]) -> Callable[..., None]:
    states = click.Choice(["rejected", "expired", "unknown"])
    for parameter in (
        click.option("--state", "states", type=states, multiple=True, help="Only in this state."),
        click.option("--channel", "channels", metavar="NAME", multiple=True, help="Only here."),
        click.argument("refs", metavar="[SOURCE:ID]...", nargs=-1),
    ):
        command = parameter(command)
    return command


@click.group(invoke_without_command=True)
@click.pass_context
def posts(context: click.Context) -> None:
    """See, resend or dismiss rejected, expired and doubtful posts."""
    if not context.invoked_subcommand:
        context.invoke(list_posts, as_json=False, refs=(), channels=(), states=())


@posts.command("list")
@_choosing
@click.option("--json", "as_json", is_flag=True, help="One post a line.")
@with_store
async def list_posts(config: Config, store: Store, as_json: bool, **choice: Any) -> None:
    """Show the posts that were set aside, and why."""
    from aggregator.store.values import to_json
    from publisher.text.disarm import one_line

    chosen = await _chosen(config, store, **choice)
    for post in chosen:
        row = {"channel": post.channel, "state": post.state, "ref": post.ref, "reason": post.reason}
        if as_json:
            click.echo(to_json(row | {"text": post.text}))
        else:
            click.echo(f"{'  '.join(map(one_line, row.values()))}\n    {one_line(post.text)}")
    if not chosen:
        click.echo("No post has been set aside.", err=True)


@posts.command()
@_choosing
@click.option("--all", "everything", is_flag=True, help="Every post that was set aside.")
@with_store
async def resend(config: Config, store: Store, **choice: Any) -> None:
    """Queue posts again. One in doubt may then appear twice."""
    from publisher import aside

    count = await aside.resend(store, await _to_change(config, store, **choice), time.time())
    click.echo(f"Queued {count} again.", err=True)


@posts.command()
@_choosing
@click.option("--all", "everything", is_flag=True, help="Every post that was set aside.")
@with_store
async def dismiss(config: Config, store: Store, **choice: Any) -> None:
    """Forget posts without sending them."""
    from publisher import aside

    count = await aside.dismiss(store, await _to_change(config, store, **choice), time.time())
    click.echo(f"Dismissed {count}.", err=True)


async def _to_change(
    config: Config, store: Store, everything: bool, **choice: tuple[str, ...]
) -> list[SetAside]:
    if not everything and not any(choice.values()):
        raise BadUsage("say which posts: SOURCE:ID, --channel, --state or --all")
    chosen = await _chosen(config, store, **choice)
    if missing := set(choice["refs"]) - {post.ref for post in chosen}:
        raise click.ClickException(f"{min(missing)!r} has not been set aside; see `jobwire posts`")
    return chosen


async def _chosen(
    config: Config,
    store: Store,
    refs: tuple[str, ...],
    channels: tuple[str, ...],
    states: tuple[str, ...],
) -> list[SetAside]:
    from publisher.aside import set_aside
    from publisher.settings import or_console

    names = [channel.name for channel in or_console(config.channels)]
    if unknown := set(channels) - set(names):
        raise BadUsage(f"no channel is named {min(unknown)!r}; there are: {', '.join(names)}")
    return [
        post
        for post in await set_aside(store, sorted(set(channels)) or names)
        if (not refs or post.ref in refs) and (not states or post.state in states)
    ]


COMMANDS = [publish, announce, posts]
