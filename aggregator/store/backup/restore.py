"""Restoring a backup, whole or not at all.

The keys are built under a staging prefix, where they expire if the restore is killed, and one
script then swaps them in. Daemons see the old board or the new one, and never a mixture.
"""

import secrets
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from redis.exceptions import ResponseError

from aggregator.store import StoreError
from aggregator.store.backup.file import Record, read_records
from aggregator.store.backup.scope import Scope, scoped_script
from aggregator.store.client import ServerKey, Store
from aggregator.store.errors import STORE_FAILURES
from aggregator.store.script import Script

_STAGE = scoped_script("stage.lua")
_SWAP = scoped_script("swap.lua")
_CLEAR_UP = scoped_script("clear_up.lua")
_TIME_ALLOWED = 3600
_BATCH_CHARACTERS = 2**20
_REFUSALS = {
    "occupied": "the store is not empty, so nothing was restored; --force replaces what it holds",
    "overtaken": "another restore took over, or this one took over an hour; nothing was restored",
}


async def restore_backup(
    store: Store,
    scope: Scope,
    path: Path,
    *,
    replace: bool = False,
    prepare: Callable[[Store], Awaitable[None]] | None = None,
) -> None:
    """Put the backup in place. `prepare` may change the restored board before anyone sees it."""
    now, _ = await store.redis.time()
    evictions = await _evictions(store)
    args = {
        "scope": scope,
        "token": secrets.token_hex(8),
        "replace": replace,
        "until_ms": (now + _TIME_ALLOWED) * 1000,
    }

    async def step(script: Script, batch: int, records: list[Record]) -> None:
        outcome = await store.run(script, batch=batch, records=records, **args)
        # Staged keys expire, which makes them the first that a full server evicts.
        if script is _STAGE and await _evictions(store) != evictions:
            raise StoreError("Redis ran out of memory and evicted keys; nothing was restored")
        if outcome != "ok":
            raise StoreError(_REFUSALS[outcome])

    with path.open("rb") as file:
        for _ in read_records(file):  # refuse a damaged file before writing anything
            pass
        await step(_STAGE, 0, [])
        try:
            batch = 0
            for batch, records in enumerate(_batches(read_records(file)), start=1):
                await step(_STAGE, batch, records)
            if prepare:
                staging = store.key(ServerKey.STAGED)
                await prepare(Store(store.redis, staging, wait_for_replica=False))
            await step(_STAGE, batch + 1, [])  # a last look for evictions
            await step(_SWAP, batch + 2, [])
        finally:
            with suppress(*STORE_FAILURES):
                await store.run(_CLEAR_UP, **args)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.key) + sum(map(len, record.items))
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


async def _evictions(store: Store) -> int | None:
    with suppress(ResponseError):
        return int((await store.redis.info("stats")).get("evicted_keys", 0))
    return None
