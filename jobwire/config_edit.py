"""Adding sources to the config file, leaving the rest of it as it is."""

import fcntl
import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import msgspec
import tomlkit

from jobwire.config import ConfigError, load_config, parse_config
from sources.recognise import board_key
from sources.settings import Source


def configured_sources(path: Path) -> list[Source]:
    return load_config(path).sources if path.exists() else []


def append_sources(path: Path, sources: Sequence[Source]) -> list[tuple[str, bool]]:
    """For each source, its name in the config and whether it was added just now."""
    file = path.resolve()
    try:
        with _locked(file.parent):
            outcomes, added = _name(sources, configured_sources(path))
            if added:
                text = _with_sources(file.read_bytes().decode() if file.exists() else "", added)
                parse_config(text.removeprefix("\ufeff"), path)
                _replace(file, text)
    except OSError as error:
        raise ConfigError(f"{path}: cannot be written: {error.strerror}") from None
    return outcomes


def _name(
    sources: Sequence[Source], present: Sequence[Source]
) -> tuple[list[tuple[str, bool]], list[Source]]:
    boards = {board_key(source): source.name for source in present}
    taken = {source.name.lower() for source in present}
    outcomes, added = [], []
    for source in sources:
        key = board_key(source)
        if is_new := key not in boards:
            names = (f"{source.name}-{n}" if n > 1 else source.name for n in count(1))
            boards[key] = next(name for name in names if name.lower() not in taken)
            taken.add(boards[key].lower())
            added.append(msgspec.structs.replace(source, name=boards[key]))
        outcomes.append((boards[key], is_new))
    return outcomes, added


def _with_sources(text: str, sources: Sequence[Source]) -> str:
    keys = ("name", "type", "board", "url")
    tables = [{key: value for key in keys if (value := getattr(s, key))} for s in sources]
    addition = tomlkit.dumps({"sources": tables})
    if text:
        addition = ("\n" if text.endswith("\n") else "\n\n") + addition
    appended = text + (addition.replace("\n", "\r\n") if "\r\n" in text else addition)
    try:
        tomllib.loads(appended.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError:  # it says `sources = [...]`, which no table may extend
        document = tomlkit.parse(text.removeprefix("\ufeff"))
        document["sources"].extend(tables)
        return tomlkit.dumps(document)
    return appended


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The folder and not the file, which is about to be replaced by another."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _replace(file: Path, text: str) -> None:
    """In one step, so that a running daemon never reads half a config."""
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(text.encode())
            stream.flush()
            os.fsync(descriptor)
        if file.exists():
            shutil.copymode(file, draft)
            if os.geteuid() == 0:  # under sudo, the daemon's user must still be able to read it
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
