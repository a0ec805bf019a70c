"""Link checks, shared between channels."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from aggregator.store.errors import STORE_FAILURES
from sources.addresses import Origin, origin
from sources.durations import MINUTE

LinkCheck = Callable[[str], Awaitable[bool]]


class LinkChecks:
    """Asks about each link once a minute, however many channels post it.

    A host that doesn't answer within `patience` seconds gets a tenth of that for the rest of the
    minute, or each of its jobs would hold up every channel for as long.
    """

    def __init__(self, link_is_gone: LinkCheck, patience: float) -> None:
        self._link_is_gone = link_is_gone
        self._patience = patience
        self._checks: dict[str, asyncio.Future[bool]] = {}
        self._slow: set[Origin | None] = set()
        self._cleared_at = time.monotonic()

    async def is_gone(self, url: str) -> bool:
        if time.monotonic() > self._cleared_at + MINUTE:
            self._checks, self._slow, self._cleared_at = {}, set(), time.monotonic()
        if url not in self._checks:
            self._checks[url] = asyncio.ensure_future(self._check(url))
        return await self._checks[url]

    async def _check(self, url: str) -> bool:
        host = origin(url)
        try:
            async with asyncio.timeout(self._patience / (10 if host in self._slow else 1)):
                return await self._link_is_gone(url)
        except TimeoutError:
            self._slow.add(host)
        except STORE_FAILURES:  # in booking a turn at the host; not to be remembered for a minute
            self._checks.pop(url, None)
            raise
        return False
