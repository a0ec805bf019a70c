"""Creating, changing and deleting accounts."""

from aggregator.readers import lua
from aggregator.readers.errors import Refused
from aggregator.readers.keys import ReaderKey
from aggregator.readers.members import USERNAME, find_id
from aggregator.store.client import Store

_REFUSALS = {"taken": "That username is taken.", "closed": "Sign-ups are closed."}


async def check_username(store: Store, username: str) -> None:
    """Refuse early what `create_account` would, before a hash is paid for."""
    if not await are_signups_open(store):
        raise Refused(_REFUSALS["closed"])
    if not USERNAME.fullmatch(username):
        raise Refused(
            "A username needs 1 to 30 characters: the letters a to z, digits, _ or (not first) -."
        )
    if await find_id(store, username):
        raise Refused(_REFUSALS["taken"])


async def create_account(store: Store, username: str, hashed: str, now: float) -> str:
    """Return the new reader's id."""
    outcome: str = await store.run(lua.SIGN_UP, username=username, password=hashed, now=now)
    if outcome in _REFUSALS:
        raise Refused(_REFUSALS[outcome])
    return outcome


async def password_hash(store: Store, user: str) -> str | None:
    hashed: str | None = await store.redis.hget(store.key(ReaderKey.USER, user), "password")
    return hashed


async def set_password(store: Store, user: str, hashed: str) -> None:
    """This ends the reader's log-ins and private feed: the old password may have been stolen."""
    await store.run(lua.LOCK_OUT, user=user, field="password", value=hashed)


async def ban(store: Store, user: str) -> None:
    """Lock the reader out, and hide the profile and posts. Nothing is deleted."""
    await store.run(lua.LOCK_OUT, user=user, field="banned", value="1")


async def unban(store: Store, user: str) -> None:
    await store.redis.hdel(store.key(ReaderKey.USER, user), "banned")


async def delete_account(store: Store, user: str) -> None:
    """The account goes in the first step. If the rest is cut short, the worker finishes it."""
    while not await store.run(lua.ERASE, user=user, home_length=lua.HOME_LENGTH):
        pass


async def are_signups_open(store: Store) -> bool:
    return not await store.redis.exists(store.key(ReaderKey.NO_SIGNUPS))


async def open_signups(store: Store) -> None:
    await store.redis.delete(store.key(ReaderKey.NO_SIGNUPS))


async def close_signups(store: Store) -> None:
    await store.redis.set(store.key(ReaderKey.NO_SIGNUPS), "1")
