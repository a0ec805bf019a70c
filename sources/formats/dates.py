"""Dates as boards write them."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from sources.durations import DAY

# Outside these years a date is a placeholder, such as 0 or 9999-12-31.
_EARLIEST = datetime(1990, 1, 1, tzinfo=UTC).timestamp()
_LATEST = datetime(3000, 1, 1, tzinfo=UTC).timestamp()
_EPOCH = re.compile(r"[0-9]{9,16}(\.[0-9]+)?")
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([0-9]{4})")
# Unambiguous zone names that RFC 822 lacks.
_ZONES = {"UTC": "+0000", "GMT": "+0000", "WET": "+0000", "WEST": "+0100", "BST": "+0100"}
_ZONES |= {"CET": "+0100", "CEST": "+0200", "EET": "+0200", "EEST": "+0300", "MSK": "+0300"}
_ZONES |= {"SGT": "+0800", "JST": "+0900", "KST": "+0900", "AEST": "+1000", "AEDT": "+1100"}
_OFFSET = re.compile(r" (?:GMT|UTC)?([+-][0-9]{2}):?([0-9]{2})$")

_TWELVE_HOUR = re.compile(r"(?<= )([0-9]{1,2})(:[0-9:]{2,5}) ?([AaPp])[Mm]\b")
_MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MONTHS = {name: f"{number:02}" for number, name in enumerate(_MONTH_NAMES, 1)}
# Read in a third of the time that the email parser takes.
_USUAL_IN_RSS = re.compile(
    rf"\w{{3}}, (\d\d) ({'|'.join(_MONTHS)}) (\d{{4}}) (\d\d:\d\d:\d\d) (?:([+-]\d{{4}})|GMT|Z)",
    re.ASCII,
)


def read_time(text: str) -> int | None:
    """Epoch seconds, or None. A time with no zone is UTC; 01/02/2026 is not guessed at."""
    if not 0 < len(text) <= 64:
        return None
    try:
        if usual := _USUAL_IN_RSS.fullmatch(text):
            day, month, year, time, offset = usual.groups("Z")
            seconds = datetime.fromisoformat(
                f"{year}-{_MONTHS[month]}-{day}T{time}{offset}"
            ).timestamp()
        else:
            seconds = _epoch(text) if _EPOCH.fullmatch(text) else _calendar(text)
    except (ValueError, OverflowError, IndexError):
        return None
    return int(seconds) if _EARLIEST <= seconds < _LATEST else None


def read_deadline(text: str) -> int | None:
    """Like `read_time`, but a bare date lasts to the end of its day."""
    seconds = read_time(text)
    if seconds and ":" not in text and not _EPOCH.fullmatch(text):
        return seconds + DAY - 1
    return seconds


def _epoch(text: str) -> float:
    seconds = float(text)
    while seconds > 1e11:  # milliseconds or microseconds
        seconds /= 1000
    return seconds


def _in_24_hours(time: re.Match[str]) -> str:
    return f"{int(time[1]) % 12 + 12 * (time[3] in 'Pp'):02}{time[2]}"


def _calendar(text: str) -> float:
    text = _TWELVE_HOUR.sub(_in_24_hours, text).replace(" - ", " ").replace("Sept ", "Sep ")
    rest, _, zone = text.rpartition(" ")
    if zone in _ZONES:
        text = f"{rest} {_ZONES[zone]}"
    elif len(zone) > 5:
        text = _OFFSET.sub(r" \1\2", text)
    if day := _YEAR_FIRST.match(text):
        time = text[day.end() :].upper().replace(" +", "+").replace(" -", "-")
        moment = datetime.fromisoformat(f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{time}")
    elif day := _YEAR_LAST.match(text):
        first, mark, second, year = day.groups()
        if mark != "." and first != second and max(int(first), int(second)) <= 12:
            raise ValueError("either number could be the month")
        month, date = (first, second) if int(second) > 12 else (second, first)
        return _calendar(f"{year}-{month}-{date}{text[day.end() :]}")
    elif text.isdecimal():
        moment = datetime.fromisoformat(text)
    else:
        moment = parsedate_to_datetime(text if ":" in text else f"{text} 00:00")
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
