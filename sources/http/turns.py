"""When a request may start: gaps between requests, slots per host, and sockets in all."""

import asyncio
import resource
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from sources.durations import in_words
from sources.listing import SourceError

SLOTS_PER_HOST = 8
MAX_SOCKETS = 512
LONGEST_WAIT = 20  # beyond a few gaps; a longer pause fails the fetch rather than holding it

_MOMENT = 0.05  # seconds that a slow reply keeps its host's slot

# (host, gap, pause) -> seconds to wait. Books the host's next start, at least `pause` from now.
Reserve = Callable[[str, float, float], Awaitable[float]]


class LocalReservations:
    """A `Reserve` for one process."""

    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}

    async def __call__(self, host: str, gap: float, pause: float) -> float:
        now = time.monotonic()
        if len(self._free_at) > 10_000:
            self._free_at = {name: at for name, at in self._free_at.items() if at > now}
        start = max(self._free_at.get(host, now), now + pause)
        self._free_at[host] = start + gap
        return start - now


class _Host:
    def __init__(self) -> None:
        self.slots = asyncio.Semaphore(SLOTS_PER_HOST)
        self.line = asyncio.Lock()
        self.paused_until = 0.0


class Turns:
    def __init__(self, reserve: Reserve | None) -> None:
        self._reserve = LocalReservations() if reserve is None else reserve
        self._hosts: WeakValueDictionary[str, _Host] = WeakValueDictionary()
        self._sockets = asyncio.Semaphore(_socket_allowance())

    async def pause(self, name: str, seconds: float) -> None:
        """Hold back every request to a host that asked for it."""
        if host := self._hosts.get(name):
            host.paused_until = time.monotonic() + seconds
        await self._reserve(name, 0, seconds)

    @asynccontextmanager
    async def take(
        self, name: str, gap: Callable[[], float | None], force: bool
    ) -> AsyncIterator[None]:
        """A host with no gap needs no booking."""
        host = self._hosts.get(name) or self._hosts.setdefault(name, _Host())
        await host.slots.acquire()
        slot = _Slot(host.slots)
        try:
            if (seconds := gap()) is not None:
                await self._wait_in_line(host, name, seconds, force)
            async with self._sockets:
                slot.release_after_a_moment()
                yield
        finally:
            slot.release()

    async def _wait_in_line(self, host: _Host, name: str, gap: float, force: bool) -> None:
        """Book one start at a time, so that a pause holds for those who were already waiting."""
        async with host.line:
            while True:
                wait = await self._reserve(name, gap, 0)
                if wait > LONGEST_WAIT + 4 * gap:
                    if not force:
                        message = f"its host asked for a pause, with {in_words(wait)} to go"
                        raise SourceError(message, retry_after=wait)
                    wait = gap
                await asyncio.sleep(wait)
                if force or host.paused_until <= time.monotonic():
                    return


class _Slot:
    """Given up early by a request that hangs, so that it starves no other board on its host."""

    def __init__(self, slots: asyncio.Semaphore) -> None:
        self._slots: asyncio.Semaphore | None = slots
        self._timer: asyncio.TimerHandle | None = None

    def release_after_a_moment(self) -> None:
        self._release_at(_idle_time() + _MOMENT)

    def _release_at(self, due: float) -> None:
        if _idle_time() >= due:
            self.release()
        else:
            self._timer = asyncio.get_running_loop().call_later(_MOMENT / 2, self._release_at, due)

    def release(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._slots:
            self._slots.release()
            self._slots = None


def _idle_time() -> float:
    """A clock that stops while we compute: a reply that we were too busy to read is not slow."""
    return time.monotonic() - time.thread_time()


def _socket_allowance() -> int:
    """Half the files that the process may open, after asking for more than the usual 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 4 * MAX_SOCKETS if hard == resource.RLIM_INFINITY else min(4 * MAX_SOCKETS, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return min(wanted // 2, MAX_SOCKETS)
