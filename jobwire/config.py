"""The config file: each package's settings, put together and checked as a whole."""

import os
import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from aggregator.query import QueryError, parse
from aggregator.readers.settings import ReaderSettings
from aggregator.store.settings import StoreSettings
from jobwire.tables import Mistake, expand_variables, read_table, suggest
from publisher.settings import CHANNEL_TYPES, ChannelSettings
from sources.addresses import Origin, origin
from sources.settings import Source
from web.settings import WebSettings


class ConfigError(Exception):
    """Names the file, the key and the likely fix."""


class Config(Struct, frozen=True, kw_only=True, dict=True):
    path: Path
    filter: str
    tags_file: Path | None
    notify: str
    store: StoreSettings
    web: WebSettings
    readers: ReaderSettings
    sources: list[Source]
    channels: list[ChannelSettings]

    @cached_property
    def source_named(self) -> dict[str, Source]:
        return {source.name: source for source in self.sources}

    @cached_property
    def source_origins(self) -> set[Origin]:
        return {where for source in self.sources if (where := origin(source.address))}


class TopLevel(Struct, kw_only=True, forbid_unknown_fields=True):
    filter: str = ""
    tags_file: Path | None = None
    notify: str = ""
    store: dict[str, Any] = {}
    web: dict[str, Any] = {}
    readers: dict[str, Any] = {}
    sources: list[dict[str, Any]] = []
    channels: list[dict[str, Any]] = []


def load_config(path: Path) -> Config:
    try:
        return parse_config(path.read_text(encoding="utf-8-sig"), path)
    except FileNotFoundError:
        fix = "Write one with `jobwire init`, or name yours with --config."
        raise ConfigError(f"{path}: no such file. {fix}") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None


def parse_config(text: str, path: Path) -> Config:
    try:
        return _assemble(expand_variables(tomllib.loads(text), os.environ), path)
    except ValueError as error:
        raise ConfigError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise ConfigError(f"{path}: nested too deeply to be a config") from None
    except Mistake as mistake:
        raise ConfigError(f"{path}: {mistake}") from None


def _assemble(document: dict[str, Any], path: Path) -> Config:
    folder = path.absolute().parent
    _check_placement(document)
    top = read_table(document, TopLevel, "", folder)
    config = Config(
        path=path,
        filter=_checked_filter(top.filter, ""),
        tags_file=top.tags_file,
        notify=top.notify,
        store=_store(top.store, folder),
        web=read_table(top.web, WebSettings, "[web]", folder),
        readers=read_table(top.readers, ReaderSettings, "[readers]", folder),
        sources=[_source(table, n, folder) for n, table in enumerate(top.sources, 1)],
        channels=[_channel(table, n, folder) for n, table in enumerate(top.channels, 1)],
    )
    channels = [channel.name for channel in config.channels]
    _check_unique("sources", (source.name for source in config.sources))
    _check_unique("channels", channels)
    if config.notify and config.notify not in channels:
        hint = suggest(config.notify, channels)
        raise Mistake("", f'`notify` names no channel: "{config.notify}". {hint}')
    return config


def _check_placement(document: dict[str, Any]) -> None:
    """TOML files a key under the last heading above it, which is easy to miss."""
    homes: dict[str, type[Struct]] = {"store": StoreSettings, "web": WebSettings}
    for name, kind in homes.items():
        if key := min(document.keys() & kind.__struct_fields__, default=None):
            raise Mistake("", f"unknown key `{key}` here. Move it under [{name}].")
    for name in (*homes, "readers"):
        for key in ("filter", "tags_file", "notify"):
            if isinstance(table := document.get(name), dict) and key in table:
                fix = "Move it to the top of the file, above every table."
                raise Mistake(f"[{name}]", f"unknown key `{key}` here. {fix}")


def _store(table: dict[str, Any], folder: Path) -> StoreSettings:
    where, table = "[store]", {"data_dir": "data"} | table
    if not table.get("url") and (url := os.environ.get("REDIS_URL", "").strip()):
        where, table = "[store] with REDIS_URL", table | {"url": url}
    return read_table(table, StoreSettings, where, folder)


def _source(table: dict[str, Any], number: int, folder: Path) -> Source:
    where = _place("sources", table, number)
    source = read_table(_with_plain_type(table), Source, where, folder)
    _checked_filter(source.filter, where)
    return source


def _channel(table: dict[str, Any], number: int, folder: Path) -> ChannelSettings:
    where = _place("channels", table, number)
    table = _with_plain_type(table)
    kind = str(table.get("type", ""))
    if kind not in CHANNEL_TYPES:
        problem = f'unknown `type` "{kind}"' if kind else "`type` is missing"
        raise Mistake(where, f"{problem}. {suggest(kind, CHANNEL_TYPES)}")
    channel: ChannelSettings = read_table(table, CHANNEL_TYPES[kind], where, folder)
    _checked_filter(channel.filter, where)
    return channel


def _with_plain_type(table: dict[str, Any]) -> dict[str, Any]:
    kind = table.get("type")
    return table | {"type": kind.strip().lower()} if isinstance(kind, str) else table


def _place(section: str, table: dict[str, Any], number: int) -> str:
    name = table.get("name")
    return f'[[{section}]] "{name}"' if name else f"[[{section}]] number {number}"


def _checked_filter(text: str, where: str) -> str:
    try:
        parse(text)
    except QueryError as error:
        raise Mistake(where, f"`filter`: {error}") from None
    return text


def _check_unique(section: str, names: Iterable[str]) -> None:
    # Names become folders in the export, where letter case may not tell them apart.
    for name, count in Counter(name.lower() for name in names).items():
        if count > 1:
            problem = f'{count} {section} have the `name` "{name}". Give each its own.'
            raise Mistake(f"[[{section}]]", problem)
