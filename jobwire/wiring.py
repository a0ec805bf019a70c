"""Hands each package what it needs from the config and from the others."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from aggregator.store.client import Store
from aggregator.store.daily import jobs_per_day
from jobwire.config import Config, ConfigError
from jobwire.status import read_status
from sources.addresses import origin
from sources.service import Service
from web.backend import Backend, PublicChannel, PublicSource, PublicStatus

if TYPE_CHECKING:
    from aggregator.fetching.plan import Plan
    from publisher.publish import Publisher


def make_plan(config: Config) -> Plan:
    from aggregator.fetching.plan import Plan
    from aggregator.normalize.normalizer import Normalizer

    try:
        normalize = Normalizer(config.tags_file)
    except ValueError as error:
        raise ConfigError(f"{config.path}: {error}") from None
    return Plan(
        sources=config.source_named,
        keep=config.store.keep,
        filter=config.filter,
        normalize=normalize,
        tags=config.tags_file.read_bytes() if config.tags_file else b"",
    )


@asynccontextmanager
async def open_publisher(
    config: Config, store: Store, current: Callable[[], Config] | None = None
) -> AsyncIterator[Publisher]:
    """`current` gives a daemon's latest config, whose sources may differ from those of `config`."""
    from aggregator.store.leases import reserve_host
    from publisher.publish import Publisher
    from sources.http import Client

    async with Client(reserve=partial(reserve_host, store)) as client:

        async def link_is_gone(url: str) -> bool:
            is_ours = origin(url) in (current() if current else config).source_origins
            return await client.is_gone(url, trusted=[url] if is_ours else [])

        yield Publisher(store, config.channels, link_is_gone)


def backend(current: Callable[[], Config], store: Store) -> Backend:
    from aggregator.manual import MANUAL, SUBMISSIONS

    def service_of(name: str) -> Service | None:
        if source := current().source_named.get(name):
            return source.service
        return SUBMISSIONS if name == MANUAL else None

    async def status() -> PublicStatus:
        whole = await read_status(current(), store, time.time())
        return PublicStatus(
            jobs=whole.jobs,
            sources=msgspec.convert(whole.sources, list[PublicSource], from_attributes=True),
            channels=[
                PublicChannel(
                    name=c.name, type=c.type, queued=c.queued, sent=c.sent, blocked=bool(c.blocked)
                )
                for c in whole.channels
            ],
            jobs_per_day=await jobs_per_day(store),
        )

    async def metrics() -> bytes:
        from jobwire.metrics import render_metrics

        return render_metrics(await read_status(current(), store, time.time()))

    readers = current().readers
    return Backend(
        store=store, service_of=service_of, status=status, metrics=metrics, readers=readers
    )
