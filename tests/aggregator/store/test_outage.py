import logging

from aggregator.store import StoreError
from aggregator.store.outage import Outage


async def test_an_outage_is_logged_once_and_lasts_until_all_work_is_through(caplog):
    outage, down = Outage(logging.getLogger(__name__), "waiting: %s"), True

    async def read():
        if down:
            raise StoreError("gone")

    async def write():
        await read()

    assert [await outage.attempt(work) for work in (read, write, read)] == [False] * 3
    assert caplog.messages == ["waiting: gone"]
    down = False
    assert await outage.attempt(read) and outage.ongoing
    assert await outage.attempt(write) and not outage.ongoing
    down = True
    await outage.attempt(read)
    assert len(caplog.messages) == 2
