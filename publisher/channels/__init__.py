"""One file per service. Each is imported only when a config names it."""

from contextlib import AbstractAsyncContextManager, aclosing
from pkgutil import resolve_name
from typing import Any

from aggregator.store.client import Store
from publisher.channels.base import Channel
from publisher.channels.login import Login
from publisher.settings import ChannelSettings

_CLASSES = {
    "console": "Console",
    "x": "X",
    "bluesky": "Bluesky",
    "mastodon": "Mastodon",
    "telegram": "Telegram",
    "discord": "Discord",
    "slack": "Slack",
    "webhook": "Webhook",
}


def open_channel(
    store: Store, settings: ChannelSettings
) -> AbstractAsyncContextManager[Channel[Any]]:
    channel = resolve_name(f"{__name__}.{settings.type}:{_CLASSES[settings.type]}")
    return aclosing(channel(settings, Login(store, settings)))
