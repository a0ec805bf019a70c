"""Trying pasted addresses, and adding those that work to the config."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec import structs

from jobwire.commands.context import BadUsage
from jobwire.config_edit import append_sources, configured_sources
from jobwire.output import print_jobs
from jobwire.previewing import as_jobs, count_of
from sources.address_lists import as_address, read_addresses
from sources.addresses import without_secrets
from sources.discover import discover
from sources.http import Client
from sources.listing import SourceError
from sources.recognise import board_key, from_address
from sources.settings import Source

JOBS_SHOWN = 5
MAX_FILE_BYTES = 20_000_000


async def add(arguments: Sequence[str], name: str | None, config_path: Path) -> int:
    urls = list(dict.fromkeys(url for argument in arguments for url in _addresses(argument)))
    present = configured_sources(config_path)
    if name is not None:
        _check_name(name, urls, present)
    boards = {board_key(source): source.name for source in present}
    working: dict[str, Source] = {}

    async def attempt(url: str) -> bool:
        shown = without_secrets(url)
        key = board_key(from_address(url) or Source(name="pasted", type="feed", url=url))
        if key in boards:
            click.echo(f'{shown}: already in the config, as "{boards[key]}"', err=True)
            return True
        try:
            found = await discover(client, url)
        except SourceError as error:
            click.echo(f"{shown}: not added: {error}", err=True)
            return False
        working[url] = source = structs.replace(found.source, name=name or found.source.name)
        click.echo(f"{shown}: {source.type}, {count_of(found.listing)}", err=True)
        if len(urls) == 1:
            print_jobs(as_jobs(source, found.listing.postings[:JOBS_SHOWN]), as_json=False)
        return True

    try:
        async with Client() as client:
            worked = await asyncio.gather(*map(attempt, urls))
    finally:  # an interrupted list keeps what was tried, and a second run skips that
        _write([working[url] for url in urls if url in working], config_path)
    if len(urls) > 1 and not all(worked):
        click.echo(f"{worked.count(False)} of {len(urls)} addresses could not be added.", err=True)
    return 0 if all(worked) else 1


def _write(sources: list[Source], config_path: Path) -> None:
    for name, is_new in append_sources(config_path, sources) if sources else []:
        done = f'Added "{name}" to' if is_new else f'"{name}" is already in'
        click.echo(f"{done} {config_path}.", err=True)


def _check_name(name: str, urls: list[str], present: list[Source]) -> None:
    if len(urls) > 1:
        raise BadUsage("--name is for one address only.")
    if name.lower() in (source.name.lower() for source in present):
        raise BadUsage(f'There is a source named "{name}" already.')
    try:
        Source(name=name, type="feed", url=urls[0])
    except ValueError as error:
        raise BadUsage(str(error)) from None


def _addresses(argument: str) -> list[str]:
    is_list = argument.endswith((".txt", ".csv", ".opml")) and "/" not in argument
    if is_list or argument == "-" or os.path.exists(argument):  # noqa: PTH110 (takes any text)
        return _addresses_in_file(argument)
    if url := as_address(argument):
        return [url]
    raise BadUsage("Give an address that starts with http:// or https://, or a file that exists.")


def _addresses_in_file(path: str) -> list[str]:
    try:
        with click.open_file(path, "rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise BadUsage(f"{path}: larger than {MAX_FILE_BYTES // 10**6} MB.")
        urls, bad_lines = read_addresses(content)
    except OSError as error:
        raise BadUsage(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadUsage(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except SourceError:
        raise BadUsage(f"{path}: not valid OPML. Export it again.") from None
    if not urls:
        raise BadUsage(f"{path}: no addresses found. Write one on each line.")
    for number in bad_lines:
        click.echo(f"{path}, line {number}: no web address; skipped", err=True)
    return urls
