"""Recognising our own post after a service has reformatted it."""

import unicodedata

import regex

from sources.durations import MINUTE

CLOCK_SKEW = 2 * MINUTE  # a service may date a post this long before we sent it

# C, C# and C++ are different jobs.
_NOISE = regex.compile(r"https?://|[^\p{L}\p{N}#+]")


def same_post(ours: str, theirs: str) -> bool:
    """Compares the words as well as the link, since several jobs may share one."""
    return _essence(ours) == _essence(theirs)


def _essence(text: str) -> str:
    return _NOISE.sub("", unicodedata.normalize("NFKC", text).casefold())
