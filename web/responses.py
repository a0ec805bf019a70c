"""Responses that are built once and sent many times."""

import gzip
import re
import zlib
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import brotli
from starlette.types import Message, Receive, Scope, Send

HTML = "text/html; charset=utf-8"
JSON = "application/json"
XML = "application/xml; charset=utf-8"
TEXT = "text/plain; charset=utf-8"

# A page can also carry this part itself, which is all that a static host allows.
PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)
SECURITY_HEADERS = [
    (b"content-security-policy", f"{PAGE_POLICY}; frame-ancestors 'none'".encode()),
    (b"x-content-type-options", b"nosniff"),
]
_ANY_ORIGIN = [(b"access-control-allow-origin", b"*")]

_WORTH_COMPRESSING = 500
_LARGE = 250_000  # a feed with its descriptions, but not a page
_REFUSED = re.compile(rb";\s*q=0(\.0*)?\s*$")


class Prepared:
    """A response, and an ASGI app that sends it. Each encoding is made when first asked for."""

    def __init__(
        self, body: bytes, media_type: str, *, status: int = 200, caching: str = "no-cache"
    ) -> None:
        self.body = body
        self.status = status
        # Weak, because the encodings share it.
        self._etag = b'W/"%x-%x"' % (len(body), zlib.crc32(body))
        self._headers = [
            (b"content-type", media_type.encode()),
            (b"cache-control", caching.encode()),
            (b"etag", self._etag),
            (b"vary", b"Accept-Encoding, Cookie" if media_type == HTML else b"Accept-Encoding"),
            *(SECURITY_HEADERS if media_type == HTML else SECURITY_HEADERS + _ANY_ORIGIN),
        ]
        self._encodings: dict[bytes, tuple[Message, Message]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, body = self.messages(dict(scope["headers"]))
        await send(start)
        await send(body)

    def messages(self, request_headers: dict[bytes, bytes]) -> tuple[Message, Message]:
        held = request_headers.get(b"if-none-match")
        if held and self.status == 200 and (self._etag[2:] in held or held == b"*"):
            return _messages(304, self._headers, b"")
        encoding = _preferred(request_headers.get(b"accept-encoding", b""))
        if encoding not in self._encodings:
            self._encodings[encoding] = self._encode(encoding)
        return self._encodings[encoding]

    def _encode(self, encoding: bytes) -> tuple[Message, Message]:
        body, headers = self.body, [*self._headers]
        if encoding and len(body) > _WORTH_COMPRESSING:
            body = _compress(body, encoding)
            headers.append((b"content-encoding", encoding))
        return _messages(self.status, [*headers, (b"content-length", b"%d" % len(body))], body)


def _compress(body: bytes, encoding: bytes) -> bytes:
    """Higher levels cost several times as much for a tenth fewer bytes, and everyone waits."""
    level = 1 if len(body) > _LARGE else 3
    return brotli.compress(body, quality=level) if encoding == b"br" else gzip.compress(body, level)


def _messages(
    status: int, headers: list[tuple[bytes, bytes]], body: bytes
) -> tuple[Message, Message]:
    return (
        {"type": "http.response.start", "status": status, "headers": headers},
        {"type": "http.response.body", "body": body},
    )


@lru_cache(maxsize=64)
def _preferred(accepted: bytes) -> bytes:
    offers = [offer for offer in accepted.lower().split(b",") if not _REFUSED.search(offer)]
    names = {offer.partition(b";")[0].strip() for offer in offers}
    return b"br" if b"br" in names else b"gzip" if b"gzip" in names else b""


class Entry(NamedTuple):
    response: Prepared
    version: int  # of the board that it shows
    until: float  # on the monotonic clock


class ResponseCache:
    """Bounded in bytes: the oldest entries make way. Stale ones stay, for when Redis is away."""

    def __init__(self, budget: int) -> None:
        self.entries: dict[Hashable, Entry] = {}
        self._budget = budget
        self._used = 0

    def put(self, key: Hashable, entry: Entry) -> None:
        self._drop(key)
        if _weight(key, entry) <= self._budget:
            self.entries[key] = entry
            self._used += _weight(key, entry)
        while self._used > self._budget:
            self._drop(next(iter(self.entries)))

    def _drop(self, key: Hashable) -> None:
        if entry := self.entries.pop(key, None):
            self._used -= _weight(key, entry)


def _weight(key: Hashable, entry: Entry) -> int:
    """With room for the compressed copies and the headers."""
    return len(entry.response.body) * 3 // 2 + len(repr(key)) + 2000
