"""What a service gave us for logging in, kept across runs: logins are rationed or cost money."""

from contextlib import suppress

import msgspec

from aggregator.store.client import Store
from aggregator.store.errors import STORE_FAILURES
from aggregator.store.values import to_json
from publisher.keys import PublisherKey
from publisher.settings import ChannelSettings
from sources.durations import DAY


class Login:
    """A cache only, so a failure of the store never interrupts a call to the service."""

    def __init__(self, store: Store, settings: ChannelSettings) -> None:
        self._redis = store.redis
        self._key = store.key(PublisherKey.LOGIN, settings.name)
        self._account = settings.account
        self.values: dict[str, str] = {}

    async def load(self) -> dict[str, str]:
        with suppress(*STORE_FAILURES):
            stored = msgspec.json.decode(await self._redis.get(self._key) or "{}")
            self.values = stored.get(self._account, self.values)
        return self.values

    async def save(self, **values: str) -> dict[str, str]:
        self.values = values
        with suppress(*STORE_FAILURES):
            await self._redis.set(self._key, to_json({self._account: values}), ex=90 * DAY)
        return values
