"""The tokens that stand for a reader: log-ins, and the private feed's."""

from msgspec import Struct

from aggregator.readers import lua
from aggregator.readers.errors import Refused
from aggregator.readers.keys import ReaderKey
from aggregator.readers.tokens import digest, new_token
from aggregator.store.client import Store
from sources.durations import DAY

LOGIN_LIFETIME = 90 * DAY


class Reader(Struct, frozen=True):
    id: str
    username: str
    interests: list[str]  # ids of the companies and searches followed


async def log_in(store: Store, user: str, hashed: str, now: float) -> str:
    """Return a new token. `hashed` is the hash that the password was checked against."""
    token = new_token()
    if not await store.run(lua.LOG_IN, user=user, password=hashed, digest=digest(token), now=now):
        raise Refused("This account is suspended, or its password has just been changed.")
    return token


async def log_out(store: Store, token: str) -> None:
    await store.run(lua.LOG_OUT, digest=digest(token))


async def identify(store: Store, token: str, now: float) -> Reader | None:
    row = await store.run(lua.IDENTIFY, digest=digest(token), oldest=now - LOGIN_LIFETIME)
    return Reader(*row) if row else None


async def open_feed(store: Store, user: str) -> str:
    """Return the token of a new private feed, which replaces any other."""
    token = new_token()
    await store.run(lua.SET_FEED, user=user, digest=digest(token))
    return token


async def revoke_feed(store: Store, user: str) -> None:
    await store.run(lua.SET_FEED, user=user)


async def has_feed(store: Store, user: str) -> bool:
    return bool(await store.redis.hexists(store.key(ReaderKey.USER, user), "feed"))


async def feed_owner(store: Store, token: str) -> str | None:
    user: str | None = await store.redis.hget(store.key(ReaderKey.FEEDS), digest(token))
    return user
