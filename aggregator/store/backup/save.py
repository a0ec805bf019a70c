"""Making a backup that is true to one instant, while daemons go on writing.

The jobs' JSON is most of a store, so it is copied first, a little at a time. One script then reads
all the rest, along with the jobs that were saved in the meantime.
"""

import re
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from aggregator.store import StoreError
from aggregator.store.backup.file import Record, to_line, write_file
from aggregator.store.backup.scope import Scope, scoped_script
from aggregator.store.changes import latest_change
from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.values import batches

_SNAPSHOT = scoped_script("snapshot.lua")
_ATTEMPTS = 3
_ITEMS_A_RECORD = 400  # even, so that no pair is split


async def save_backup(store: Store, scope: Scope, path: Path) -> int:
    """Write the board to `path`, and return how many open jobs it has."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise StoreError(f"{path} is not an ordinary file")
    for _ in range(_ATTEMPTS):
        with tempfile.TemporaryFile(dir=path.parent) as spool:
            since = await latest_change(store)
            spooled = await _copy_jobs(store, spool)
            snapshot = await store.run(_SNAPSHOT, scope=scope, since=since)
            if snapshot is None or not (wanted := set(snapshot[0])) <= set(spooled):
                continue
            spool.seek(0)
            jobs = (line for name, line in zip(spooled, spool, strict=True) if name in wanted)
            others = (to_line(part) for key in snapshot[1] for part in _records(store, *key))
            write_file(path, chain(others, jobs))
            return sum(len(value) // 2 for name, *_, value in snapshot[1] if name == Key.JOBS)
    raise StoreError("the store changed too fast to be backed up; try again in a quieter minute")


async def _copy_jobs(store: Store, spool: IO[bytes]) -> list[str]:
    """Write a line for each stored job, and return the lines' key names."""
    names: dict[str, None] = {}
    cursor, pattern = 0, re.sub(r"[\\*?\[\]]", r"\\\g<0>", store.key(Key.JOB)) + "*"
    while True:
        cursor, keys = await store.redis.scan(cursor, match=pattern, count=500)
        for key, json in zip(keys, await store.redis.mget(keys) if keys else [], strict=True):
            name = key.removeprefix(store.prefix)
            if json is not None and name not in names:
                names[name] = None
                spool.write(to_line(Record(name, "string", [json])))
        if cursor == 0:
            return list(names)


def _records(store: Store, name: str, kind: Any, expiry: int, value: list[Any]) -> Iterator[Record]:
    if kind == "zset":
        value[::2], value[1::2] = value[1::2], value[::2]  # ZADD takes the score first
    if name in (Key.JOBS, Key.NEW):  # the only keys whose values include the prefix
        members = slice(1, None, 2) if kind == "zset" else slice(None)
        value[members] = [key.removeprefix(store.prefix) for key in value[members]]
    if kind == "stream":
        parts = [[id, *fields] for id, fields in value]
    else:
        parts = [list(part) for part in batches(value, _ITEMS_A_RECORD)]
    for items in parts:
        yield Record(name, kind, items, expiry if expiry > 0 else None)
