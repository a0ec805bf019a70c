"""What goes into a request, and what comes back."""

from collections.abc import Collection

from msgspec import Struct


class RequestRules(Struct, frozen=True, kw_only=True):
    """How the requests of one fetch are made."""

    home: str = ""  # the configured address: its origin may be private, and gets our credentials
    trusted: Collection[str] = ()  # other addresses whose origins may be private
    headers: dict[str, str] = {}
    timeout: float = 30  # for the request and its redirects, waiting for a turn aside
    gap: float | None = None  # the operator's own choice, which holds for private hosts too
    usual_gap: float = 0.25
    domains: tuple[str, ...] = ()  # all hosts under one of these share their turns
    force: bool = False  # go ahead though the host asked for a pause


class Response(Struct):
    url: str
    status: int
    headers: dict[str, str]  # names in lower case
    body: bytes = b""
    seconds: float = 0
    moved_to: str = ""  # where only permanent redirects led
