"""Rate limits, counted in the store so that all daemons share them."""

from dataclasses import dataclass

from aggregator.readers import lua
from aggregator.readers.errors import TooOften
from aggregator.readers.keys import ReaderKey
from aggregator.readers.tokens import digest
from aggregator.store.client import Store


@dataclass(frozen=True)
class Limit:
    what: str  # completes "Too many ..."
    most: int
    seconds: int

    async def count(self, store: Store, who: str) -> None:
        """Count one attempt, and raise `TooOften` if it is one too many."""
        name = self._name(who)
        if wait := await store.run(lua.COUNT, name=name, limit=self.most, window=self.seconds):
            raise TooOften(self.what, wait)

    async def reset(self, store: Store, who: str) -> None:
        await store.redis.delete(store.key(ReaderKey.RATE, self._name(who)))

    def _name(self, who: str) -> str:
        return digest(f"{self.what} {who}")[:32]
