"""The readers' background work: matching new jobs, fan-out, and erasing deleted accounts.

All progress is kept in the store, so any number of workers may run, and any may be killed.
"""

import asyncio
import logging
from functools import partial

from aggregator.readers.accounts import delete_account
from aggregator.readers.keys import ReaderKey
from aggregator.readers.matching import Matching
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.timelines import fan_out
from aggregator.readers.tokens import new_token
from aggregator.stopping import until
from aggregator.store.client import Store
from aggregator.store.outage import Outage

_PAUSE = 0.5
_BATCHES_PER_TURN = 20  # then new jobs get a look in

log = logging.getLogger(__name__)


async def run(store: Store, settings: ReaderSettings, stop: asyncio.Event) -> None:
    await until(stop, _work(store, settings))


async def drain(store: Store, settings: ReaderSettings, token: str | None = None) -> None:
    """Do all that waits. Workers that give a token take turns."""
    while await _step(store, settings, token):
        pass


async def _work(store: Store, settings: ReaderSettings) -> None:
    outage = Outage(log, "Timelines are waiting: %s")
    catch_up = partial(drain, store, settings, new_token())
    while True:
        await outage.attempt(catch_up)
        await asyncio.sleep(_PAUSE)


async def _step(store: Store, settings: ReaderSettings, token: str | None) -> bool:
    """Do some of each kind of work, and return whether there may be more."""
    changed = await Matching(store, settings).follow_changes(token)
    for user in await store.redis.smembers(store.key(ReaderKey.LEAVING)):
        await delete_account(store, user)
    for _ in range(_BATCHES_PER_TURN):
        if not await fan_out(store):
            return changed
    return True
