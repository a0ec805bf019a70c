"""The stream that tells the page, search, readers and publisher what each write did."""

import msgspec
from msgspec import Struct

from aggregator.store.client import Store
from aggregator.store.keys import Key

START = "0-0"


class Change(Struct, kw_only=True):
    """One write. Each list holds refs."""

    id: str
    saved: list[str] = []  # stored or edited
    queued: list[str] = []  # put on jobs:new
    pruned: list[str] = []  # still open, but cut by `keep`, a filter or the removal of its source
    closed: list[str] = []
    hidden: list[str] = []

    @property
    def touched(self) -> list[str]:
        """All that came, changed or went."""
        return self.saved + self.pruned + self.closed + self.hidden


class ChangesLost(Exception):
    """The stream no longer reaches back to the cursor: start again from the stored jobs."""


async def latest_change(store: Store) -> str:
    """The cursor to take before reading the stored jobs."""
    entries = await store.redis.xrevrange(store.key(Key.CHANGES), count=1)
    return entries[0][0] if entries else START


async def changes_after(store: Store, cursor: str, *, wait: float = 0) -> list[Change]:
    """The next changes, oldest first, waiting up to `wait` seconds (at most 5) for one."""
    stream = store.key(Key.CHANGES)
    reply = await store.redis.xread({stream: cursor}, count=100, block=round(wait * 1000) or None)
    entries = reply[0][1] if reply else []
    # Each entry names the one before it, which shows up trimming, a failover or an emptied store.
    if entries and entries[0][1]["previous"] != cursor:
        raise ChangesLost
    if not entries and cursor != START and not await store.redis.xrange(stream, cursor, cursor):
        raise ChangesLost
    return [Change(id=id, **msgspec.json.decode(fields["refs"])) for id, fields in entries]
