"""Looking readers up."""

import re
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from aggregator.readers import lua
from aggregator.readers.keys import ReaderKey
from aggregator.store.client import Store

USERNAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,29}")


class Member(Struct, frozen=True, array_like=True):
    id: str
    username: str
    joined: int
    posts: int
    following: int
    followers: int
    banned: bool


async def find_id(store: Store, username: str) -> str | None:
    """Case is ignored."""
    if not USERNAME.fullmatch(username):
        return None
    id: str | None = await store.redis.hget(store.key(ReaderKey.NAMES), username.lower())
    return id


async def find_member(store: Store, username: str) -> Member | None:
    id = await find_id(store, username)
    return next(iter(await load_members(store, [id])), None) if id else None


async def count_members(store: Store) -> int:
    return int(await store.redis.hlen(store.key(ReaderKey.USERS)))


async def newest_members(store: Store, count: int, skip: int = 0) -> list[Member]:
    names = await store.redis.zrevrange(store.key(ReaderKey.USERS_BY_TIME), skip, skip + count - 1)
    ids = await store.redis.hmget(store.key(ReaderKey.USERS), names) if names else []
    return await load_members(store, list(filter(None, ids)))


async def load_members(store: Store, ids: Sequence[str]) -> list[Member]:
    rows = await store.run(lua.MEMBERS, ids=ids)
    return msgspec.convert(rows, list[Member], strict=False)
