"""A folder that may also hold other people's files, and may be served while it is written."""

import fcntl
import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from web.errors import SiteError

# A line for each file written: its digest and its name. The line is added before the file,
# so that an export which was killed still knows its own files the next time.
RECORD = ".jobwire-export"
_DRAFT = ".jobwire-draft"


class Folder:
    def __init__(self, root: Path, record: TextIO) -> None:
        self._root = root
        self._record = record
        self._written: dict[str, str] = {}
        self._earlier: dict[str, set[str]] = defaultdict(set)
        record.seek(0)
        for line in record:
            digest, _, name = line.rstrip("\n").partition(" ")
            self._earlier[name].add(digest)
        record.write("\n")  # in case the last line was cut short

    def claim(self, name: str) -> None:
        """Refuse a name that somebody else's file has."""
        path = self._root / name
        if name not in self._earlier and name not in self._written and os.path.lexists(path):
            raise SiteError(
                f"{path} was not written by jobwire, so it won't be replaced; "
                "move it away, or export to another folder"
            )

    def write(self, name: str, content: bytes) -> None:
        """A visitor gets the whole old file or the whole new one. An unchanged one is left."""
        self.claim(name)
        path = self._root / name
        digest = self._written[name] = _digest(content)
        if path.is_file() and path.read_bytes() == content:
            return
        print(digest, name, file=self._record, flush=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        _replace(self._root, name, content)

    def sweep(self) -> None:
        """Delete what earlier exports wrote and this one did not, unless it has been edited."""
        for name, digests in self._earlier.items():
            path = self._root / name
            if name in self._written or not path.is_file():
                continue
            if path.resolve().is_relative_to(self._root) and _digest(path.read_bytes()) in digests:
                path.unlink()
                with suppress(OSError):
                    path.parent.rmdir()  # only if that left it empty
        lines = (f"{digest} {name}\n" for name, digest in self._written.items())
        _replace(self._root, RECORD, "".join(lines).encode())


@contextmanager
def open_folder(root: Path) -> Iterator[Folder]:
    """Exports to one folder take turns."""
    try:
        root.mkdir(parents=True, exist_ok=True)
        with _locked(root), (root / RECORD).open("a+", errors="replace") as record:
            yield Folder(root.resolve(), record)
    except OSError as error:
        raise SiteError(f"can't write {error.filename or root}: {error.strerror}") from None


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    descriptor = os.open(root, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _replace(root: Path, name: str, content: bytes) -> None:
    (root / _DRAFT).write_bytes(content)
    (root / _DRAFT).replace(root / name)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
