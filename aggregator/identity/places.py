"""Where a job is, in a form that two boards' wordings can be compared by."""

from functools import lru_cache
from typing import NamedTuple

from aggregator.query.words import words


class Whereabouts(NamedTuple):
    spots: tuple[str, ...]
    countries: tuple[str, ...]
    words: frozenset[str]


@lru_cache(maxsize=4096)
def whereabouts(location: str) -> Whereabouts:
    first = " ".join(words(location.partition(",")[0]))
    return Whereabouts((first,) if first else (), (), frozenset(words(location)))
