"""Link checks, shared between channels."""

import asyncio
import time

from publisher.courier import LinkCheck
from sources.durations import MINUTE

_LONGEST = 10  # seconds; a site that is slower gets the benefit of the doubt


class LinkChecks:
    """Asks about each link once a minute, however many channels post it."""

    def __init__(self, link_is_gone: LinkCheck) -> None:
        self._link_is_gone = link_is_gone
        self._checks: dict[str, asyncio.Task[bool]] = {}
        self._cleared_at = time.monotonic()

    async def is_gone(self, url: str) -> bool:
        if time.monotonic() > self._cleared_at + MINUTE:
            self._checks, self._cleared_at = {}, time.monotonic()
        if url not in self._checks:
            self._checks[url] = asyncio.create_task(self._check(url))
        return await self._checks[url]

    async def _check(self, url: str) -> bool:
        try:
            return await asyncio.wait_for(self._link_is_gone(url), _LONGEST)
        except TimeoutError:
            return False
