"""The state of the whole board, for `status`, the status page, metrics and notices."""

from msgspec import Struct

from aggregator.fetching.health import SourceStatus, count_cut, source_statuses
from aggregator.store.client import Store
from aggregator.store.jobs import count_jobs
from aggregator.store.keys import Key
from jobwire.config import Config
from publisher.status import ChannelStatus, channel_statuses


class Status(Struct, kw_only=True):
    jobs: int
    keep: int
    cut: int  # open jobs that `keep` leaves off the board
    overflow: int  # announcements dropped because jobs:new was full
    sources: list[SourceStatus]
    channels: list[ChannelStatus]


async def read_status(config: Config, store: Store, now: float) -> Status:
    return Status(
        jobs=await count_jobs(store),
        keep=config.store.keep,
        cut=await count_cut(store, config.store.keep),
        overflow=int(await store.redis.get(store.key(Key.OVERFLOW)) or 0),
        sources=await source_statuses(store, config.sources, now),
        channels=await channel_statuses(store, config.channels, now),
    )


def cut_in_words(cut: int, keep: int) -> str:
    if not cut:
        return ""
    return f"keep = {keep} cuts {cut} more that are open; raise `keep` under [store] to show them."
