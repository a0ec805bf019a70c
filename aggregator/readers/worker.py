"""The readers' background work: matching new jobs, fan-out, and erasing deleted accounts.

All progress is kept in the store, so any number of workers may run, and any may be killed.
"""

import asyncio
import logging

from aggregator.readers.accounts import delete_account
from aggregator.readers.keys import ReaderKey
from aggregator.readers.matching import Matching
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.timelines import fan_out
from aggregator.readers.tokens import new_token
from aggregator.store.client import Store
from aggregator.store.errors import STORE_FAILURES, explain

_PAUSE = 0.5
_BATCHES_PER_TURN = 20  # then new jobs get a look in

log = logging.getLogger(__name__)


async def run(store: Store, settings: ReaderSettings, stop: asyncio.Event) -> None:
    async with asyncio.TaskGroup() as tasks:
        working = tasks.create_task(_work(store, settings))
        await stop.wait()
        working.cancel()


async def drain(store: Store, settings: ReaderSettings) -> None:
    """Do all that waits."""
    while await _step(store, settings, None):
        pass


async def _work(store: Store, settings: ReaderSettings) -> None:
    token, failing = new_token(), False
    while True:
        try:
            while await _step(store, settings, token):
                pass
            failing = False
        except STORE_FAILURES as error:
            if not failing:
                log.warning("Timelines are waiting: %s", explain(error))
            failing = True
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
