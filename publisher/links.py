"""Link checks, shared between channels."""

import asyncio
import time

from publisher.courier import LinkCheck
from sources.durations import MINUTE


class LinkChecks:
    """Asks about each link once a minute, however many channels post it."""

    def __init__(self, link_is_gone: LinkCheck) -> None:
        self._link_is_gone = link_is_gone
        self._checks: dict[str, asyncio.Future[bool]] = {}
        self._cleared_at = time.monotonic()

    async def is_gone(self, url: str) -> bool:
        if time.monotonic() > self._cleared_at + MINUTE:
            self._checks, self._cleared_at = {}, time.monotonic()
        if url not in self._checks:
            self._checks[url] = asyncio.ensure_future(self._link_is_gone(url))
        return await self._checks[url]
