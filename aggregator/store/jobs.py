"""Reading the stored jobs."""

from collections.abc import AsyncIterator, Sequence

from aggregator.job import Job, decode_job
from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.values import batches

_BATCH = 500


def ref_in_key(store: Store, key: str) -> str:
    """The ref in a key name, as `jobs` and `jobs:new` hold them."""
    return key.removeprefix(store.key(Key.JOB))


async def count_jobs(store: Store) -> int:
    return int(await store.redis.zcard(store.key(Key.JOBS)))


async def open_refs(store: Store) -> list[str]:
    """Every open job, oldest first."""
    return [ref_in_key(store, key) for key in await store.redis.zrange(store.key(Key.JOBS), 0, -1)]


async def on_board(store: Store, refs: Sequence[str]) -> set[str]:
    # A pruned job's JSON stays while it waits to be announced, so its presence proves nothing.
    keys = [store.key(Key.JOB, ref) for ref in refs]
    scores = await store.redis.zmscore(store.key(Key.JOBS), keys) if keys else []
    return {ref for ref, score in zip(refs, scores, strict=True) if score is not None}


async def shown_with(store: Store, source: str, refs: Sequence[str]) -> set[str]:
    """Those of `refs` that are on the board with `source`'s copy in them."""
    shown = list(await on_board(store, refs))
    sharers = await store.redis.hmget(store.key(Key.SHARERS), shown) if shown else []
    return {
        ref
        for ref, names in zip(shown, sharers, strict=True)
        if source in (names or ref.partition(":")[0]).split()
    }


async def open_jobs(store: Store, refs: Sequence[str]) -> list[Job]:
    """Those of `refs` that are on the board, in the order given."""
    shown = await on_board(store, refs)
    return await _load(store, [store.key(Key.JOB, ref) for ref in refs if ref in shown])


async def newest_jobs(store: Store, limit: int | None = None) -> AsyncIterator[Job]:
    """Open jobs, newest first; those of one second in reverse order of ref."""
    async for keys in _newest_keys(store, limit):
        for batch in batches(keys, _BATCH):
            for job in await _load(store, batch):
                yield job


async def waiting_jobs(store: Store) -> list[Job]:
    """The jobs in `jobs:new`, oldest first, pruned or not."""
    return await _load(store, await store.redis.lrange(store.key(Key.NEW), 0, -1))


async def is_closed(store: Store, ref: str) -> bool:
    """Whether the job has closed or expired. One that was only pruned has not."""
    return bool(await store.redis.hexists(store.key(Key.CLOSED), ref))


async def closed_among(store: Store, refs: Sequence[str]) -> list[str]:
    closed = []
    for batch in batches(refs):
        reasons = await store.redis.hmget(store.key(Key.CLOSED), batch)
        closed += [ref for ref, reason in zip(batch, reasons, strict=True) if reason]
    return closed


async def _newest_keys(store: Store, limit: int | None) -> AsyncIterator[list[str]]:
    """One batch, and the rest only for a caller who reads on."""
    board = store.key(Key.JOBS)
    first = dict(await store.redis.zrevrange(board, 0, (limit or _BATCH) - 1, withscores=True))
    yield list(first)
    if not limit and len(first) == _BATCH:
        # By date, since ranks shift as jobs come and go.
        rest = await store.redis.zrevrangebyscore(board, min(first.values()), "-inf")
        yield [key for key in rest if key not in first]


async def _load(store: Store, keys: Sequence[str]) -> list[Job]:
    return [decode_job(text) for text in await store.redis.mget(keys) if text] if keys else []
