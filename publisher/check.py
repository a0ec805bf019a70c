"""Trying a channel's credentials, with no post."""

from aggregator.store.client import Store
from publisher.channels import open_channel
from publisher.outcomes import Failure
from publisher.settings import ChannelSettings


async def check_channel(store: Store, settings: ChannelSettings) -> str | None:
    """The problem, if there is one."""
    async with open_channel(store, settings) as channel:
        try:
            with channel.failures():
                await channel.check()
        except Failure as failure:
            return str(failure)
    return None
