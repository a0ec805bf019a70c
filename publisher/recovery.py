"""After a restore: whatever was waiting in the backup may have been posted since."""

import math
import sys
import time
from collections.abc import Sequence

from aggregator.store.client import Store
from publisher.admission import admit
from publisher.keys import Stage
from publisher.outbox import Outbox
from publisher.roster import read_roster
from publisher.settings import ChannelSettings, or_console


async def doubt_waiting(store: Store, channels: Sequence[ChannelSettings]) -> None:
    """Put all that waits in doubt, for `channels` and for every channel that the store knows."""
    filters = {name: entry.filter for name, entry in (await read_roster(store)).items()}
    filters |= {each.name: each.filter for each in (channels if filters else or_console(channels))}
    await admit(store, filters)
    now = time.time()
    for name in filters:
        outbox = Outbox(store, name)
        refs = await outbox.queued_refs(math.inf)
        await outbox.unqueue(refs, Stage.UNKNOWN, sys.maxsize, now)
        ready = [{"id": id, "to": Stage.UNKNOWN} for id in await outbox.ids_at(Stage.READY)]
        await outbox.shift(Stage.READY, ready, now)
