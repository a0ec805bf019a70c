"""What the site is given by the program that runs it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec import Struct

from aggregator.readers.settings import ReaderSettings
from aggregator.store.client import Store
from sources.service import Service


class PublicSource(Struct, frozen=True, kw_only=True):
    name: str
    type: str
    condition: str  # "ok", "waiting", "failing", "dead", "moved" or "silent"
    jobs: int
    last_success: float | None


class PublicChannel(Struct, frozen=True, kw_only=True):
    name: str
    type: str
    queued: int
    sent: int
    blocked: bool


class PublicStatus(Struct, frozen=True, kw_only=True):
    """Only what anyone may see: no configured address, secret or raw error."""

    jobs: int
    sources: list[PublicSource]
    channels: list[PublicChannel]
    jobs_per_day: dict[str, int]  # ISO date (UTC) -> new jobs


@dataclass(frozen=True, kw_only=True)
class Backend:
    store: Store
    service_of: Callable[[str], Service | None]  # by source name
    status: Callable[[], Awaitable[PublicStatus]]
    metrics: Callable[[], Awaitable[bytes]]  # Prometheus text
    readers: ReaderSettings
