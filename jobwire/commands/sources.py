"""`preview` and `add`."""

import click

from jobwire.commands.context import BadUsage, asynchronous, config_path


@click.command()
@click.argument("what", metavar="NAME|URL")
@click.option("--filter", "filter_", metavar="QUERY", help="Show what a filter keeps and drops.")
@click.option("--json", "as_json", is_flag=True, help="One job a line, as JSON.")
@asynchronous
async def preview(what: str, filter_: str | None, as_json: bool) -> int:
    """Show what a source yields, storing nothing.

    Jobs come in the source's own order, before the config's filters and expiry.
    """
    from aggregator.query import QueryError, parse
    from jobwire import previewing

    try:
        query = None if filter_ is None else parse(filter_)
    except QueryError as error:
        raise BadUsage(f"--filter: {error}") from None
    return await previewing.preview(what, config_path(), query, as_json)


@click.command()
@click.argument("addresses", metavar="URL|FILE...", nargs=-1, required=True)
@click.option("--name", help="The source's name. Default: from its address.")
@asynchronous
async def add(addresses: tuple[str, ...], name: str | None) -> int:
    """Add a careers page or feed to the config, after trying it.

    A FILE has an address on each line, or is OPML; "-" reads standard input.
    """
    from jobwire import adding

    return await adding.add(addresses, name, config_path())
