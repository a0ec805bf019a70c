"""Lengths of time as people write them: "90s", "30m", "1h30m", "3d"."""

import re
from typing import Self

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

_LONGEST = 36_500 * DAY
_UNITS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        MINUTE: "m min mins minute minutes",
        HOUR: "h hr hrs hour hours",
        DAY: "d day days",
        WEEK: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
_TERM = re.compile(rf"\s*(\d{{1,12}}(?:\.\d{{1,6}})?)\s*({'|'.join(_UNITS)})(?![a-z])\s*")
_TERMS = re.compile(f"(?:{_TERM.pattern})+")


class Duration(float):
    """A number of seconds. A setting of this type is written as text in the config."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if not _TERMS.fullmatch(text.lower()):
            raise ValueError(
                f'"{text}" is not a duration; write it like "90s", "30m", "6h" or "3d"'
            )
        seconds = sum(float(count) * _UNITS[unit] for count, unit in _TERM.findall(text.lower()))
        if seconds > _LONGEST:
            raise ValueError(f'"{text}" is more than a hundred years')
        return cls(seconds)


def in_words(seconds: float) -> str:
    """A rough length of time for people to read, such as "3 hours"."""
    for name, size in (("day", DAY), ("hour", HOUR), ("minute", MINUTE)):
        if seconds >= 1.5 * size:
            return f"{round(seconds / size)} {name}s"
    return "1 second" if round(seconds) == 1 else f"{round(seconds)} seconds"
