"""`export`: the site as static files."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import with_store

if TYPE_CHECKING:
    from aggregator.store.client import Store
    from jobwire.config import Config

log = logging.getLogger(__name__)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@with_store
async def export(config: "Config", store: "Store", folder: Path) -> None:
    """Write the site to DIR as static files."""
    from jobwire.wiring import backend
    from web.errors import SiteError
    from web.export import export as write_site

    try:
        count = await write_site(config.web, backend(lambda: config, store), folder)
    except SiteError as error:
        raise click.ClickException(str(error)) from None
    log.info("Exported %d %s to %s", count, "job" if count == 1 else "jobs", folder)
    if not config.web.base_url:
        log.info("Set base_url under [web] to get a sitemap, and feeds that link back to the site")
