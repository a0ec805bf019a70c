"""What is true of every board on one service."""

from msgspec import Struct


class Service(Struct, frozen=True, kw_only=True):
    every: float  # the default seconds between fetches: what the service's terms allow
    label: str = ""  # the name to credit; without one, the source's own name
    homepage: str = ""
    lists_all: bool = False  # absence from a complete fetch means that a job has closed
    direct: bool = False  # the employer's own board, as opposed to an aggregator
    syndicates: bool = False  # its terms let jobs be passed on to other job sites
    lifetime: float | None = None  # its jobs end this long after posting, listed or not
