"""Changing the board: a set of changes that is applied whole or not at all."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from aggregator.job import Job
from aggregator.store.client import Store
from aggregator.store.script import SCRIPTS, Script
from aggregator.store.values import to_json

# Closed by its employer; ended otherwise; hidden by the operator; or open, but no longer wanted.
Removal = Literal["employer", "ended", "hidden", "withdrawn"]

_WRITE = Script(SCRIPTS / "queue.lua", SCRIPTS / "write.lua")


class Conflict(Exception):
    """Something that the write relied on has changed. Read again and decide again."""


class Write:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._expected: dict[str, dict[str, str]] = defaultdict(dict)
        self._expected_jobs: dict[str, str] = {}
        self._fields: dict[str, dict[str, str]] = defaultdict(dict)
        self._saved: list[dict[str, Any]] = []
        self._saved_json: list[bytes] = []
        self._removed: list[dict[str, str]] = []
        self._cut: dict[str, int] = {}

    def expect(self, key: str, field: str, value: str | None) -> None:
        self._expected[self._store.prefix + key][field] = value or ""

    def expect_job(self, ref: str, json: str | None) -> None:
        self._expected_jobs[ref] = json or ""

    def set(self, key: str, field: str, value: str | None) -> None:
        self._fields[self._store.prefix + key][field] = value or ""

    def save(self, job: Job, *, copies: Sequence[Job] = (), announce: bool = False) -> None:
        self._saved_json.append(msgspec.json.encode(job))
        self._saved.append(
            {
                "ref": job.ref,
                "created_at": job.created_at,
                "expires_at": job.expires_at,
                "copies": to_json(copies) if copies else None,
                "sharers": " ".join(copy.source for copy in copies) if copies else None,
                "announce": announce,
            }
        )

    def remove(self, ref: str, why: Removal) -> None:
        self._removed.append({"ref": ref, "why": why})

    def cut(self, source: str, created_at: int) -> None:
        """Record that `source` has an open job of this date which is not on the board."""
        self._cut[source] = max(created_at, self._cut.get(source, created_at))

    async def commit(self, keep: int | None = None) -> int:
        """Apply the changes, trim the board towards `keep`, and return how many were pruned."""
        pruned: int | None = await self._store.run(
            _WRITE,
            *self._saved_json,
            expect=self._expected,
            jobs=self._expected_jobs,
            set=self._fields,
            save=self._saved,
            remove=self._removed,
            cut=self._cut,
            keep=keep,
            now=time.time(),
        )
        if pruned is None:
            raise Conflict
        return pruned
