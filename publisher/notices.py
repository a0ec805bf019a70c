"""Messages to the operator, which travel like any post."""

import time

from aggregator.store.client import Store
from aggregator.store.values import to_json
from publisher.delivery import Delivery
from publisher.outbox import outbox_script

LANE = "notices"

_NOTIFY = outbox_script("notify")


async def notify(store: Store, channel_name: str, key: str, text: str) -> None:
    """Queue `text`. A `key` is sent once, and again only after a day in which nobody raised it."""
    now = time.time()
    record = to_json(Delivery.of(now, notice=text))
    # No source's name starts with "!".
    await store.run(_NOTIFY, channel=channel_name, ref=f"!{key}", lane=LANE, record=record, now=now)
