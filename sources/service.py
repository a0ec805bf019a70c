"""What is true of every board on one service."""

from typing import Any

from msgspec import Struct

from sources.durations import MINUTE


class Service(Struct, frozen=True, kw_only=True):
    every: float  # the default seconds between fetches: what the service's terms allow
    label: str = ""  # the name to credit; without one, the source's own name
    homepage: str = ""
    lists_all: bool = False  # absence from a complete fetch means that a job has closed
    direct: bool = False  # the employer's own board, as opposed to an aggregator
    syndicates: bool = False  # its terms let jobs be passed on to other job sites
    lifetime: float | None = None  # its jobs end this long after posting, listed or not
    describes: bool = False  # descriptions cost a request per job
    gap: float = 0.25  # seconds between requests to one of its hosts
    domains: tuple[str, ...] = ()  # where each board has a host name, but all share one limit


def hiring_system(label: str, homepage: str, **quirks: Any) -> Service:
    """A service that hosts employers' own boards, each of which lists all its open jobs."""
    return Service(
        every=30 * MINUTE,
        label=label,
        homepage=homepage,
        lists_all=True,
        direct=True,
        syndicates=True,
        **quirks,
    )
