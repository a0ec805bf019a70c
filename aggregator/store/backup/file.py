"""The backup file: JSON lines, with a header first and a checksum last.

{"jobwire_backup":1,"format":1}
{"key":"jobs","type":"zset","items":["1767225600","job:acme:7"]}
{"sha256":"..."}
"""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Literal

import msgspec
from msgspec import Struct

from aggregator.store import StoreError
from aggregator.store.version import FORMAT, check_format

_VERSION = 1
_LONGEST_HEADER = 1000
_LONGEST_LINE = 256 * 2**20


class Record(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Part of one key: `items` are the arguments of SET, HSET, RPUSH, SADD, ZADD or XADD."""

    key: str  # without the prefix
    type: Literal["string", "hash", "list", "set", "zset", "stream"]
    items: list[str]
    expires_at: int | None = None  # epoch milliseconds


class _Header(Struct):
    jobwire_backup: int
    format: int


class _End(Struct):
    sha256: str


def to_line(value: Struct) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def write_file(path: Path, lines: Iterable[bytes]) -> None:
    """Put the file in place whole or not at all, readable only by its owner."""
    digest = hashlib.sha256()
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".jobwire-", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(to_line(_Header(_VERSION, FORMAT)))
            for line in lines:
                digest.update(line)
                file.write(line)
            file.write(to_line(_End(digest.hexdigest())))
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def read_records(file: IO[bytes]) -> Iterator[Record]:
    """The records, from the start. Only reaching the end proves that the file is sound."""
    file.seek(0)
    _check_header(file)
    digest = hashlib.sha256()
    decode = msgspec.json.Decoder(Record).decode
    while line := file.readline(_LONGEST_LINE):
        try:
            record = decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError):
            break
        digest.update(line)
        yield record
    if line.strip() != to_line(_End(digest.hexdigest())).strip() or file.read(1):
        raise StoreError(f"{file.name} is cut off or damaged; nothing was restored")


def _check_header(file: IO[bytes]) -> None:
    try:
        header = msgspec.json.decode(file.readline(_LONGEST_HEADER), type=_Header)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise StoreError(f"{file.name} is cut off, or is not a jobwire backup") from None
    if header.jobwire_backup > _VERSION:
        raise StoreError(f"{file.name} was made by a newer jobwire; upgrade jobwire")
    check_format(str(header.format), file.name)
