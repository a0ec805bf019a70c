"""Failures in plain words. None repeats an address, which may hold a secret."""

import errno
import os
import ssl
from http import HTTPStatus

import httpcore

from sources.durations import DAY
from sources.formats.dates import read_time
from sources.listing import SourceError

LONGEST_PAUSE = DAY

NETWORK_FAILURES = (
    OSError,
    httpcore.NetworkError,
    httpcore.ProtocolError,
    httpcore.ProxyError,
    httpcore.UnsupportedProtocol,
)

_HINTS = {
    401: "it needs a token or a login, which `headers` can carry",
    403: "it refuses us",
    404: "there is no such board or feed",
    407: "the proxy needs a login",
    410: "the board or feed has been removed",
    429: "it asks us to slow down",
}


class StatusError(SourceError):
    def __init__(self, status: int, retry_after: float | None) -> None:
        phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
        hint = f": {_HINTS[status]}" if status in _HINTS else ""
        super().__init__(f"the server answered {status}{phrase}{hint}", retry_after=retry_after)
        self.status = status


def read_retry_after(headers: dict[str, str], now: float) -> float | None:
    """Seconds to wait. A date is measured from the server's own clock, if it gives that."""
    value = headers.get("retry-after", "").strip()
    if value.isascii() and value.replace(".", "", 1).isdecimal():
        return min(float(value), LONGEST_PAUSE)
    if until := read_time(value):
        return min(max(until - (read_time(headers.get("date", "")) or now), 0), LONGEST_PAUSE)
    return None


def explain(error: Exception) -> SourceError:
    if isinstance(error, ssl.SSLCertVerificationError):
        return SourceError(f"its TLS certificate is not valid ({error.verify_message})")
    if isinstance(error, ssl.SSLError):
        return SourceError(f"the TLS connection failed ({error.reason or 'no reason given'})")
    if isinstance(error, httpcore.ProxyError):
        return SourceError(f"the proxy refused the request ({str(error)[:3]})")
    if isinstance(error, OSError) and error.errno in (errno.ENETUNREACH, errno.ENETDOWN):
        return SourceError("the network is unreachable", offline=True)
    if isinstance(error, OSError) and error.errno:
        return SourceError(f"the connection failed: {os.strerror(error.errno).lower()}")
    return SourceError("the reply broke off, or was not HTTP")
