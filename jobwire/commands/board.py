"""Reading and editing the board by hand: `list`, `submit`, `hide` and `unhide`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import BadUsage, utf8_text, with_store

if TYPE_CHECKING:
    from aggregator.store.client import Store
    from jobwire.config import Config


# Unknown options are let through, and -h is no option, because a query may start with a minus.
@click.command(
    "list", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most this many.")
@click.option("--json", "as_json", is_flag=True, help="One job a line, as JSON.")
@with_store
async def list_jobs(
    config: Config, store: Store, words: tuple[str, ...], limit: int | None, as_json: bool
) -> None:
    """Show open jobs, newest first.

    QUERY is in the language of filters: 'tag:rust from:PL salary:>=80k -agency'.
    """
    from aggregator.query import QueryError, matches, parse
    from aggregator.store.jobs import newest_jobs
    from jobwire.output import print_jobs

    if words == ("-h",):
        return click.echo(click.get_current_context().get_help())
    for word in words:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    try:
        query = parse(" ".join(words))
    except QueryError as error:
        raise BadUsage(str(error)) from None
    now, shown = int(time.time()), 0
    async for job in newest_jobs(store):
        if matches(query, job, now) and not job.has_expired(now):
            print_jobs([job], as_json)
            shown += 1
            if shown == limit:
                break
    if not shown:
        click.echo("No job matches." if words else "No jobs yet. Try `jobwire fetch`.", err=True)
    return None


@click.command()
@click.argument("url", type=utf8_text)
@click.option("--title", required=True, help="The role.")
@click.option("--company", required=True, help="The employer.")
@click.option("--location", default="", help='Such as "Lisbon" or "Remote, Europe".')
@click.option("--salary", "salary_text", default="", help='Such as "€60-70k".')
@click.option("--description", default="", help="Plain text or HTML.")
@click.option("--tag", "tags", multiple=True, help="A skill; may be repeated.")
@with_store
async def submit(
    config: Config, store: Store, url: str, tags: tuple[str, ...], **text: str
) -> None:
    """List and announce one job by hand, for 30 days."""
    import msgspec

    from aggregator import manual
    from jobwire.wiring import make_plan
    from sources.addresses import origin
    from sources.posting import Posting
    from sources.screening import screen

    if not origin(url.strip()):
        raise BadUsage(f"{url!r} is not a web address; it must start with https:// or http://")
    posting = msgspec.convert(
        {"id": manual.manual_id(url), "url": url, "tags": tags} | text, Posting
    )
    if not screen(posting, url, "") or not posting.company:
        raise BadUsage("--title and --company must not be empty, and the URL must be a usable one")
    ref, outcome = await manual.submit(store, make_plan(config), posting, int(time.time()))
    click.echo(ref)
    click.echo(outcome, err=True)


def _target(config: Config, what: str) -> str:
    """A job's page on this board stands for the job."""
    from web.links import ref_of_page

    return ref_of_page(what, config.web) or what


@click.command()
@click.argument("what", type=utf8_text)
@with_store
async def hide(config: Config, store: Store, what: str) -> int:
    """Take down a job or a company, with its copies and posts.

    WHAT is SOURCE:ID, a job's URL, or company:NAME. It stays down until `unhide`.
    """
    from aggregator import takedown
    from jobwire.output import print_jobs
    from jobwire.wiring import open_publisher

    try:
        jobs = await takedown.hide(store, _target(config, what), int(time.time()))
    except takedown.UnknownTarget as error:
        raise BadUsage(str(error)) from None
    print_jobs(jobs, as_json=False)
    click.echo(f"Took down {len(jobs)}. Whatever matches stays off the board.", err=True)
    async with open_publisher(config, store) as publisher:
        return 0 if await publisher.retract() else 1


@click.command()
@click.argument("what", type=utf8_text)
@with_store
async def unhide(config: Config, store: Store, what: str) -> None:
    """Undo a `hide`. Nothing is announced again."""
    from aggregator import prune, takedown
    from jobwire.output import print_jobs

    now = int(time.time())
    try:
        jobs = await takedown.unhide(store, _target(config, what), now)
    except takedown.UnknownTarget as error:
        raise BadUsage(str(error)) from None
    await prune.trim(store, config.store.keep, now)
    print_jobs(jobs, as_json=False)
    click.echo(f"Brought back {len(jobs)}.", err=True)


COMMANDS = (list_jobs, submit, hide, unhide)
