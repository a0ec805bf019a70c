"""Telling the operator, on the channel named by `notify`, what needs a person."""

from collections.abc import Iterator

from aggregator.store.client import Store
from jobwire.config import Config
from jobwire.status import Status, read_status
from publisher.notices import notify

# When the network or a whole service is down, one notice says it better than hundreds.
MOST_NAMED = 5


async def send_notices(config: Config, store: Store, now: float) -> None:
    if config.notify:
        status = await read_status(config, store, now)
        for key, text in _troubles(status, config.notify):
            await notify(store, config.notify, key, f"jobwire: {text} See `jobwire status`.")


def _troubles(status: Status, messenger: str) -> Iterator[tuple[str, str]]:
    # The channel may be public, so errors stay out of the text.
    dead = [source.name for source in status.sources if source.condition == "dead"]
    if len(dead) > MOST_NAMED:
        yield f"dead:{len(dead).bit_length()}:many", f"{len(dead)} sources have stopped answering."
    else:
        for name in dead:
            yield f"dead:{name}", f"the source {name} has stopped answering."
    for channel in status.channels:
        if channel.blocked and channel.name != messenger:
            yield f"blocked:{channel.name}", f"the channel {channel.name} is blocked."
