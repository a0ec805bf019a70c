"""What a source yields, as jobs, with nothing stored."""

import asyncio
import time
from pathlib import Path

import click

from aggregator.job import Job
from aggregator.normalize.normalizer import Normalizer
from aggregator.query import Query, matches
from jobwire.commands.context import BadUsage
from jobwire.config import load_config
from jobwire.output import print_jobs
from jobwire.tables import suggest
from sources.address_lists import as_address
from sources.collect import collect, describe
from sources.discover import Found, discover
from sources.harvest import REPEATED
from sources.http import Client
from sources.listing import Listing, SourceError, Validators
from sources.posting import Posting
from sources.settings import Source


async def preview(what: str, config_path: Path, query: Query | None, as_json: bool) -> int:
    source, tags_file = _configured(what, config_path)
    async with Client() as client:
        try:
            if source:
                found = Found(source, await collect(client, source, Validators()))
            else:
                found = await discover(client, as_address(what))
        except SourceError as error:
            raise click.ClickException(
                f"{source.name}: {error}" if source else str(error)
            ) from None
        if found.source.service.describes and (as_json or query is not None):
            await _describe_all(client, found)
    jobs = as_jobs(found.source, found.listing.postings, tags_file)
    summary = f"{found.source.name} ({found.source.type}): {count_of(found.listing)}"
    if query is None:
        print_jobs(jobs, as_json)
    else:
        summary += f"; the filter keeps {_print_filtered(jobs, query, as_json)}"
    click.echo(summary, err=True)
    # Where the pages only repeat, all that the source will give is here.
    return 0 if found.listing.incomplete in ("", REPEATED) else 1


def as_jobs(source: Source, postings: list[Posting], tags_file: Path | None = None) -> list[Job]:
    try:
        normalize = Normalizer(tags_file)
    except ValueError as error:
        raise BadUsage(str(error)) from None
    now = int(time.time())
    return [
        normalize(
            posting,
            source=source.name,
            created_at=min(posting.published_at or posting.drafted_at or now, now),
            direct=source.service.direct,
        )
        for posting in postings
    ]


def count_of(listing: Listing) -> str:
    jobs = len(listing.postings)
    text = "1 job" if jobs == 1 else f"{jobs} jobs"
    if listing.skipped:
        text += f", and {listing.skipped} skipped for lack of an id, a title or a link"
    return f"{text} (incomplete: {listing.incomplete})" if listing.incomplete else text


def _configured(what: str, config_path: Path) -> tuple[Source | None, Path | None]:
    """The source of that name and the config's tags file; no source if `what` is an address."""
    if as_address(what) and ("/" in what or not config_path.exists()):
        return None, None
    if "/" in what:
        raise BadUsage("Give a source's name, or an address that starts with http:// or https://.")
    config = load_config(config_path)
    by_name = {source.name: source for source in config.sources}
    if what not in by_name and not as_address(what):
        raise BadUsage(f'{config_path} has no source named "{what}". {suggest(what, by_name)}')
    return by_name.get(what), config.tags_file


async def _describe_all(client: Client, found: Found) -> None:
    errors = []

    async def described(posting: Posting) -> Posting:
        try:
            return await describe(client, found.source, posting)
        except SourceError as error:
            errors.append(error)
            return posting

    click.echo("Fetching each job's description…", err=True)
    found.listing.postings = await asyncio.gather(*map(described, found.listing.postings))
    if errors:
        click.echo(f"{len(errors)} could not be fetched: {errors[0]}", err=True)


def _print_filtered(jobs: list[Job], query: Query, as_json: bool) -> str:
    """Kept jobs are the data, so those dropped go to stderr."""
    now = int(time.time())
    kept = []
    for job in jobs:
        if matches(query, job, now):
            kept.append(job)
        else:
            facts = " · ".join(filter(None, [job.title, job.company, job.location]))
            click.secho(f"dropped     {facts}", dim=True, err=True)
    print_jobs(kept, as_json)
    return f"{len(kept)} and drops {len(jobs) - len(kept)}"
