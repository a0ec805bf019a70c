"""`status`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import with_store
from sources.durations import in_words

if TYPE_CHECKING:
    from aggregator.fetching.health import SourceStatus
    from aggregator.store.client import Store
    from jobwire.config import Config
    from publisher.status import ChannelStatus


@click.command()
@click.option("--json", "as_json", is_flag=True, help="As one JSON object.")
@with_store
async def status(config: Config, store: Store, as_json: bool) -> None:
    """Show the health of the board, each source and each channel."""
    from jobwire.output import print_json, print_table
    from jobwire.status import cut_in_words, read_status

    now = time.time()
    board = await read_status(config, store, now)
    if as_json:
        return print_json(board)
    click.echo(f"{board.jobs} jobs on the board. {cut_in_words(board.cut, board.keep)}".rstrip())
    if board.overflow:
        click.echo(f"{board.overflow} announcements were dropped while no publisher ran.")
    click.echo()
    headings = ("SOURCE", "STATE", "JOBS", "LAST SUCCESS", "NEXT FETCH", "NOTE")
    # Trouble goes last, where it stays in sight under a long list.
    sources = sorted(board.sources, key=lambda source: source.condition != "ok")
    print_table([headings, *(_source_row(source, now) for source in sources)])
    click.echo()
    headings_ = ("CHANNEL", "QUEUED", "SENT", "SPENT", "REJECTED", "EXPIRED", "IN DOUBT", "NOTE")
    print_table([headings_, *(_channel_row(channel, now) for channel in board.channels)])
    if any(each.rejected or each.expired or each.unknown for each in board.channels):
        click.echo("\n`jobwire posts` shows what was set aside, to resend or dismiss.")
    return None


def _source_row(source: SourceStatus, now: float) -> tuple[object, ...]:
    last = f"{in_words(now - source.last_success)} ago" if source.last_success else "never"
    due = f"in {in_words(source.next_fetch - now)}" if source.next_fetch >= now + 1 else "now"
    return source.name, source.condition, source.jobs, last, due, source.note


def _channel_row(channel: ChannelStatus, now: float) -> tuple[object, ...]:
    spent = f"${channel.spent:.2f}" if channel.spent or channel.budget else "-"
    if channel.budget:
        spent += f" of ${channel.budget:.2f}"
    note = channel.error or ""
    if channel.blocked:
        note = f"blocked: {channel.blocked}"
    elif channel.queued and channel.next_post_at:
        note = f"next in {in_words(channel.next_post_at - now)} ({channel.held_by}) {note}"
    set_aside = channel.rejected, channel.expired, channel.unknown
    return channel.name, channel.queued, channel.sent, spent, *set_aside, note
