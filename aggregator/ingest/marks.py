"""The index from identity marks to the sightings that bear them. It outlives pruning."""

from collections.abc import Iterable
from typing import Self

import msgspec

from aggregator.identity import Sighting
from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.values import to_json
from aggregator.store.write import Write

# Keeps the cost of a job the same however many others look like it.
MOST_SIGHTINGS = 30

_decode = msgspec.json.Decoder(list[Sighting]).decode


class Marks:
    def __init__(self, write: Write, stored: dict[str, str | None]) -> None:
        self._write = write
        self._stored = stored
        self._sightings = {mark: _decode(text) if text else [] for mark, text in stored.items()}

    @classmethod
    async def read(cls, store: Store, write: Write, marks: Iterable[str]) -> Self:
        wanted = list(set(marks))
        texts = await store.redis.hmget(store.key(Key.MARKS), wanted) if wanted else []
        return cls(write, dict(zip(wanted, texts, strict=True)))

    def bearing(self, marks: Iterable[str]) -> list[Sighting]:
        return [sighting for mark in marks for sighting in self._sightings[mark]]

    def add(self, sighting: Sighting) -> None:
        for mark in sighting.marks:
            self._sightings[mark] = [*self._sightings[mark], sighting][-MOST_SIGHTINGS:]

    def remove(self, ref: str, marks: Iterable[str]) -> None:
        for mark in marks:
            self._sightings[mark] = [s for s in self._sightings[mark] if s.ref != ref]

    def stage(self) -> None:
        """Add the edits to the write, which fails if another source got to a mark first."""
        for mark, sightings in self._sightings.items():
            self._write.expect(Key.MARKS, mark, self._stored[mark])
            self._write.set(Key.MARKS, mark, to_json(sightings) if sightings else None)
