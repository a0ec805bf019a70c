"""Reading a body without letting it fill the memory."""

import zlib

import brotli

from sources.listing import SourceError

MAX_BYTES = 64_000_000  # decompressed; the largest real board seen is 13 MB
ACCEPT_ENCODING = "gzip, br"

_STEP = 1 << 20
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class Body:
    """Collects chunks, decompressing a step at a time so that a bomb stops at the limit."""

    def __init__(self, headers: dict[str, str]) -> None:
        self.size = 0
        self._parts: list[bytes] = []
        self._received = 0
        self._encoding = headers.get("content-encoding", "").strip().lower()
        self._brotli = brotli.Decompressor() if self._encoding == "br" else None
        self._zlib: zlib._Decompress | None = None
        length = headers.get("content-length", "")
        if length.isdecimal():
            _check_size(int(length))

    def add(self, chunk: bytes) -> None:
        if not self._received and self._encoding in ("gzip", "x-gzip", "deflate"):
            # "deflate" comes with the zlib header that the standard asks for, and without.
            is_raw = self._encoding == "deflate" and chunk[0] & 0x0F != zlib.DEFLATED
            self._zlib = zlib.decompressobj(-zlib.MAX_WBITS if is_raw else _GZIP_OR_ZLIB)
        self._received += len(chunk)
        _check_size(self._received)
        try:
            self._decompress(chunk)
        except (zlib.error, brotli.error):
            raise SourceError("the reply's compression is damaged") from None

    def _decompress(self, chunk: bytes) -> None:
        if self._zlib:
            while not self._zlib.eof and (part := self._zlib.decompress(chunk, _STEP)):
                self._keep(part)
                chunk = self._zlib.unconsumed_tail
        elif self._brotli:
            while part := self._brotli.process(chunk, output_buffer_limit=_STEP):
                self._keep(part)
                chunk = b""
        else:
            self._keep(chunk)

    def _keep(self, part: bytes) -> None:
        self.size += len(part)
        if self.size > MAX_BYTES:
            self._parts.clear()  # the error's traceback keeps this object alive
        _check_size(self.size)
        self._parts.append(part)

    def finish(self) -> bytes:
        if (self._zlib and not self._zlib.eof) or (self._brotli and not self._brotli.is_finished()):
            raise SourceError("the reply broke off")
        return b"".join(self._parts)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise SourceError(f"the reply is too large (over {MAX_BYTES // 10**6} MB)")
