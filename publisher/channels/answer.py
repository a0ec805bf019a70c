"""A service's answer, whichever library fetched it."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any

import msgspec

from publisher.outcomes import Blocked, Failure, RateLimited, Rejected, Retry, Unknown
from sources.durations import DAY

CONNECT_TIMEOUT = 10
READ_TIMEOUT = 30
USER_AGENT = "jobwire (job announcements)"


class Answer:
    def __init__(self, status: int, headers: Mapping[str, str], text: str) -> None:
        self.status = status
        self.headers = headers
        self.text = text
        self.ok = 200 <= status < 300
        self.json: Any = None
        with suppress(msgspec.DecodeError, RecursionError):
            self.json = msgspec.json.decode(text)

    def get(self, *path: str) -> Any:
        """The value at `path` in the JSON, if there is one."""
        value = self.json
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def require(self, *path: str) -> str:
        if (value := self.get(*path)) is None:
            raise Unknown(f"unreadable answer: {self.reason}")
        return str(value)

    @property
    def reason(self) -> str:
        said = (self.get(name) for name in ("detail", "description", "message", "error"))
        plain = "" if self.text.lstrip().startswith("<") else self.text
        return f"HTTP {self.status} {next(filter(None, said), plain)}".strip()

    def failure(self, wait: float = 0) -> Failure:
        """What the status means where the service gives it no meaning of its own."""
        if self.status == 429:
            return RateLimited(max(wait, seconds(self.headers.get("retry-after"))))
        if self.status in (408, 425):
            return Retry(self.reason)
        if self.status in (401, 402, 403, 404, 405, 407, 410) or 300 <= self.status < 400:
            return Blocked(self.reason)
        return Rejected(self.reason) if 400 <= self.status < 500 else Unknown(self.reason)


def seconds(value: object) -> float:
    """The wait, of at most a day, that a service states as seconds or as a time. 0 if unclear."""
    text = str(value)
    with suppress(ValueError):
        number = float(text)
        return _bounded(number - time.time() if number > 1e9 else number)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return _bounded(parse(text).timestamp() - time.time())
    return 0


def exhausted_for(headers: Mapping[str, str], *families: str, reset: str = "reset") -> float:
    """The wait until the latest reset among those rate limits that have nothing left."""
    empty = [family for family in families if headers.get(f"{family}-remaining") == "0"]
    return max((seconds(headers.get(f"{family}-{reset}")) for family in empty), default=0)


def _bounded(wait: float) -> float:
    return min(wait, DAY) if wait > 0 else 0
