"""Looking up host names, and telling a dead name from a dead network."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

from sources.addresses import is_ip, is_plainly_private, is_public
from sources.listing import SourceError

_MAX_REMEMBERED = 10_000
_TOO_MANY_TO_BE_TYPOS = 3
_OTHERS_FINISH = 0.3  # seconds for the look-ups of other sources to give their evidence


class Names:
    def __init__(self) -> None:
        # A look-up that hangs holds its thread, and asyncio's own pool has only a few.
        self._threads = ThreadPoolExecutor(32, thread_name_prefix="lookup")
        self._witnesses: list[str] = []  # the last two public names that were found
        self._never_found: set[str] = set()  # counts only until some name is found
        self._private: set[str] = set()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def is_private(self, host: str) -> bool:
        """By its name, or by its last look-up."""
        return host in self._private or is_plainly_private(host)

    async def addresses(self, host: str) -> list[str]:
        if is_ip(host):
            return [host]
        try:
            found = await self._look_up(host)
        except socket.gaierror as error:
            if await self._is_offline(host, error):
                raise SourceError("its host name cannot be looked up", offline=True) from None
            raise SourceError("its host name was not found") from None
        if any(map(is_public, found)):
            self._private.discard(host)
            self._witnesses = [host, *(name for name in self._witnesses if name != host)][:2]
        elif len(self._private) < _MAX_REMEMBERED:
            self._private.add(host)
        return found

    async def _is_offline(self, host: str, error: socket.gaierror) -> bool:
        """The error alone does not tell: with no network, many resolvers say "no such name"."""
        if not self._witnesses:
            if len(self._never_found) < _TOO_MANY_TO_BE_TYPOS:
                self._never_found.add(host)
            if not self._all_names_fail():
                await asyncio.sleep(_OTHERS_FINISH)
        if witness := next((name for name in self._witnesses if name != host), None):
            try:
                await self._look_up(witness)
            except socket.gaierror:
                return True
            return False
        worked_before = host in self._witnesses
        return worked_before or error.errno == socket.EAI_AGAIN or self._all_names_fail()

    def _all_names_fail(self) -> bool:
        return len(self._never_found) >= _TOO_MANY_TO_BE_TYPOS

    async def _look_up(self, host: str) -> list[str]:
        records = await asyncio.get_running_loop().run_in_executor(
            self._threads, socket.getaddrinfo, host, None, 0, socket.SOCK_STREAM
        )
        # IPv4 first: a broken IPv6 route hangs, while a missing IPv4 one fails at once.
        records.sort(key=lambda record: record[0] != socket.AF_INET)
        return list(dict.fromkeys(str(record[4][0]) for record in records))
