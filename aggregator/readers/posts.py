"""Writing and deleting posts."""

from aggregator.readers import lua
from aggregator.readers.errors import ACCOUNT_GONE, Refused
from aggregator.readers.keys import ReaderKey
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.text import is_blank, plain
from aggregator.store.client import Store
from aggregator.store.jobs import open_jobs

LONGEST = 500
MOST_POSTS = 10_000

_REFUSALS = {
    "gone": ACCOUNT_GONE,
    "limit": f"You have {MOST_POSTS:,} posts, which is the limit. Delete some first.",
}


def checked_body(typed: str) -> str:
    body = plain(typed)
    if is_blank(body):
        raise Refused("A post can't be empty. Write something first.")
    if len(body) > LONGEST:
        raise Refused(f"That is too long: {len(body):,} characters, and the limit is {LONGEST}.")
    return body


async def create_post(
    store: Store, settings: ReaderSettings, user: str, typed: str, now: float, job: str = ""
) -> str:
    """Return the post's id. `job` is the ref of an open job that the post is about."""
    body = checked_body(typed)
    if job and not await open_jobs(store, [job]):
        raise Refused("That job is no longer listed. You can still post without it.")
    # Taking the id first lets the script recognise a call that is sent twice.
    id = str(await store.redis.incr(store.key(ReaderKey.NEXT_POST_ID)))
    outcome = await store.run(
        lua.POST,
        id=id,
        user=user,
        time=int(now),
        body=body,
        job=job or None,
        limit=MOST_POSTS,
        fan_out_limit=settings.fan_out_limit,
        home_length=lua.HOME_LENGTH,
    )
    if outcome in _REFUSALS:
        raise Refused(_REFUSALS[outcome])
    return id


async def delete_post(store: Store, id: str, author: str | None) -> bool:
    """Whether there was such a post. With no `author`, it may be anyone's."""
    return bool(await store.run(lua.DELETE_POST, id=id, user=author, home_length=lua.HOME_LENGTH))
