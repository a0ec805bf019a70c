"""Pages of jobs, newest first. A cursor names a job, so arrivals never shift the next page."""

import re
from typing import NamedTuple, Self

from aggregator.job import Job
from aggregator.store.client import Store
from aggregator.store.jobs import open_jobs, ref_in_key
from aggregator.store.keys import Key


class BadRequest(ValueError):
    """Its text tells the visitor what to change."""


class Cursor(NamedTuple):
    created_at: int
    ref: str

    @classmethod
    def at(cls, job: Job) -> Self:
        return cls(job.created_at, job.ref)

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := re.fullmatch(r"(-?[0-9]{1,15}):(.+)", text, re.DOTALL)):
            raise BadRequest("the cursor is not one of ours; start again without it")
        return cls(int(found[1]), found[2])

    def __str__(self) -> str:
        return f"{self.created_at}:{self.ref}"


class Page(NamedTuple):
    jobs: list[Job]
    total: int  # on all pages
    next: Cursor | None


async def read_page(store: Store, size: int, after: Cursor | None = None) -> Page:
    """A page of the whole board, straight from the store."""
    board = store.key(Key.JOBS)
    entries = await store.redis.zrevrangebyscore(
        board, f"({after.created_at}" if after else "+inf", "-inf", 0, size + 1, withscores=True
    )
    if after:
        second, last = after.created_at, store.key(Key.JOB, after.ref)
        same_second = await store.redis.zrevrangebyscore(board, second, second)
        entries = [(key, second) for key in same_second if key < last][: size + 1] + entries
    places = _cursors(store, entries[:size])
    return Page(
        jobs=await open_jobs(store, [place.ref for place in places]),
        total=await store.redis.zcard(board),
        next=places[-1] if len(entries) > size else None,
    )


async def read_cursors(store: Store, first: int, count: int) -> list[Cursor]:
    """The date and ref of `count` jobs from position `first`, without loading them."""
    board = store.key(Key.JOBS)
    entries = await store.redis.zrevrange(board, first, first + count - 1, withscores=True)
    return _cursors(store, entries)


def _cursors(store: Store, entries: list[tuple[str, float]]) -> list[Cursor]:
    return [Cursor(int(created_at), ref_in_key(store, key)) for key, created_at in entries]
