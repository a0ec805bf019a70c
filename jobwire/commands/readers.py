"""`jobwire readers`: moderation."""

import secrets
import time
from typing import TYPE_CHECKING

import click

from jobwire.commands.context import with_store

if TYPE_CHECKING:
    from aggregator.store.client import Store
    from jobwire.config import Config

_MEMBERS_AT_ONCE = 500


@click.group()
def readers() -> None:
    """Moderate the board's members and their posts."""


@readers.command("list")
@click.option("--json", "as_json", is_flag=True, help="One member a line, as JSON.")
@with_store
async def list_members(config: "Config", store: "Store", as_json: bool) -> None:
    """List the members, newest first."""
    from msgspec.structs import asdict

    from aggregator.readers.members import count_members, newest_members
    from jobwire.output import print_json, print_table

    members = [
        member
        for skip in range(0, await count_members(store), _MEMBERS_AT_ONCE)
        for member in await newest_members(store, _MEMBERS_AT_ONCE, skip)
    ]
    if as_json:
        for member in members:
            print_json(asdict(member))
        return
    rows = [
        (m.username, _when(m.joined), m.posts, m.following, m.followers, "yes" * m.banned)
        for m in members
    ]
    print_table([("USERNAME", "JOINED", "POSTS", "FOLLOWING", "FOLLOWERS", "BANNED"), *rows])


@readers.command()
@click.argument("username", required=False)
@click.option("--limit", default=50, show_default=True, type=click.IntRange(1, 1000))
@with_store
async def posts(config: "Config", store: "Store", username: str | None, limit: int) -> None:
    """List the newest posts with their ids. NAME narrows it to one member's."""
    from aggregator.readers.timelines import Post, read_timeline
    from jobwire.output import print_table

    author = await _id_of(store, username) if username else None
    rows = [
        (post.id, _when(post.time), post.username, " ".join(post.body.split()))
        for post in (await read_timeline(store, author=author, size=limit)).items
        if isinstance(post, Post)
    ]
    print_table([("ID", "POSTED", "BY", "TEXT"), *rows])


@readers.command("delete-post")
@click.argument("id", type=int)
@with_store
async def delete_post(config: "Config", store: "Store", id: int) -> None:
    """Delete a post, for good."""
    from aggregator.readers.posts import delete_post

    if not await delete_post(store, str(id), author=None):
        raise click.ClickException(f"There is no post {id}; `jobwire readers posts` lists them.")
    click.echo(f"Deleted post {id}.", err=True)


@readers.command()
@click.argument("username")
@with_store
async def ban(config: "Config", store: "Store", username: str) -> None:
    """Lock a member out, and hide their profile and posts."""
    from aggregator.readers import accounts

    await accounts.ban(store, await _id_of(store, username))
    click.echo(f"Banned {username}.", err=True)


@readers.command()
@click.argument("username")
@with_store
async def unban(config: "Config", store: "Store", username: str) -> None:
    """Lift a ban. The member's posts come back."""
    from aggregator.readers import accounts

    await accounts.unban(store, await _id_of(store, username))
    click.echo(f"Unbanned {username}.", err=True)


@readers.command()
@click.argument("username")
@click.confirmation_option(prompt="Delete this account and all its posts, for good?")
@with_store
async def delete(config: "Config", store: "Store", username: str) -> None:
    """Delete an account with all its data."""
    from aggregator.readers import accounts

    await accounts.delete_account(store, await _id_of(store, username))
    click.echo(f"Deleted {username}.", err=True)


@readers.command("reset-password")
@click.argument("username")
@with_store
async def reset_password(config: "Config", store: "Store", username: str) -> None:
    """Print a new random password for a member. They are logged out everywhere."""
    from aggregator.readers import accounts
    from aggregator.readers.passwords import hash_password

    password = secrets.token_urlsafe(12)
    await accounts.set_password(store, await _id_of(store, username), await hash_password(password))
    click.echo(password)


@readers.command("close-signups")
@with_store
async def close_signups(config: "Config", store: "Store") -> None:
    """Take no new members. Those who have joined carry on."""
    from aggregator.readers import accounts

    await accounts.close_signups(store)
    click.echo("Sign-ups are closed.", err=True)


@readers.command("open-signups")
@with_store
async def open_signups(config: "Config", store: "Store") -> None:
    """Take new members again."""
    from aggregator.readers import accounts

    await accounts.open_signups(store)
    click.echo("Sign-ups are open.", err=True)


@readers.command()
@with_store
async def rebuild(config: "Config", store: "Store") -> None:
    """Make every timeline afresh. The site can stay up."""
    from aggregator.readers import timelines

    await timelines.rebuild(store, config.readers)
    click.echo("Rebuilt the timelines.", err=True)


async def _id_of(store: "Store", username: str) -> str:
    from aggregator.readers.members import find_id

    if id := await find_id(store, username):
        return id
    raise click.ClickException(
        f"Nobody is called {username!r}; `jobwire readers list` shows who is."
    )


def _when(moment: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
