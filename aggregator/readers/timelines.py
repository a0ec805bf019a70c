"""Reading timelines, a page at a time, and keeping their lists filled."""

from msgspec import Struct

from aggregator.job import Job
from aggregator.readers import lua
from aggregator.readers.keys import ReaderKey
from aggregator.readers.matching import Matching
from aggregator.readers.settings import ReaderSettings
from aggregator.store.client import Store
from aggregator.store.jobs import open_jobs

PAGE_SIZE = 30
_POSTS_AT_ONCE = 200


class Post(Struct, frozen=True):
    id: str
    username: str
    time: int
    body: str
    about: str  # a job's ref, or empty
    job: Job | None  # that job, while it is open


class Page(Struct, frozen=True):
    items: list[Post | Job]
    older: int | None  # the next page's `before`. New items can't shift it.


async def read_timeline(
    store: Store,
    *,
    home: str | None = None,
    author: str | None = None,
    job: str | None = None,
    before: int | None = None,
    size: int = PAGE_SIZE,
) -> Page:
    """A reader's `home`, an `author`'s posts or those about a `job`; by default, everyone's."""
    rows = await store.run(
        lua.READ, home=home, author=author, job=job, before=before, count=size + 1
    )
    older = rows[size - 1][0] if len(rows) > size else None
    jobs = {job.ref: job for job in await open_jobs(store, [row[1] for row in rows if row[1]])}
    items: list[Post | Job] = []
    for _, ref, *post in rows[:size]:
        if post:
            id, username, time, body = post
            items.append(Post(id, username, int(time), body, ref, jobs.get(ref)))
        elif ref in jobs:
            items.append(jobs[ref])
    return Page(items, older)


async def fan_out(store: Store) -> bool:
    """Push one batch of ids to followers' lists, and return whether more may be waiting."""
    return bool(await store.run(lua.FAN_OUT, home_length=lua.HOME_LENGTH))


async def rebuild(store: Store, settings: ReaderSettings) -> None:
    """Make every timeline afresh from the posts, jobs and follows. The site can stay up."""
    await store.redis.delete(store.key(ReaderKey.TIMELINE))
    for newest in range(await _last_id(store, ReaderKey.NEXT_POST_ID), 0, -_POSTS_AT_ONCE):
        await store.run(lua.RELIST_POSTS, newest=newest, oldest=newest - _POSTS_AT_ONCE + 1)
    await Matching(store, settings).match_all()
    user, last = 1, await _last_id(store, ReaderKey.NEXT_USER_ID)
    while user <= last:
        user = await store.run(lua.REFILL, first=user, last=last, home_length=lua.HOME_LENGTH)


async def _last_id(store: Store, counter: ReaderKey) -> int:
    return int(await store.redis.get(store.key(counter)) or 0)
