"""The hours of the day in which a channel posts nothing."""

import re
from datetime import datetime, time, timedelta
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

_TIME = r"\s*([01]?\d|2[0-4])(?::([0-5]\d))?\s*"


class QuietHours(NamedTuple):
    start: time
    end: time
    zone: ZoneInfo

    @classmethod
    def parse(cls, hours: str, timezone: str) -> Self:
        match = re.fullmatch(f"{_TIME}[-–]{_TIME}", hours)
        if not match:
            raise ValueError(f'quiet_hours "{hours}" is unreadable; write it like "22:00-07:00"')
        start, end = (time(int(match[at]) % 24, int(match[at + 1] or 0)) for at in (1, 3))
        if start == end:
            raise ValueError("quiet_hours must end at another time than they start")
        try:
            return cls(start, end, ZoneInfo(timezone))
        except (KeyError, ValueError, OSError):
            raise ValueError(f'timezone "{timezone}" is unknown; try "Europe/Oslo"') from None

    def over_at(self, moment: float) -> float:
        """`moment` itself, or the end of the quiet hours that it falls in."""
        local = datetime.fromtimestamp(moment, self.zone)
        started, ended = local.time() >= self.start, local.time() >= self.end
        quiet = started and not ended if self.start < self.end else started or not ended
        if not quiet:
            return moment
        day = local.date() + timedelta(days=ended)
        return datetime.combine(day, self.end.replace(fold=local.fold), self.zone).timestamp()
