"""Noticing that the config has been edited."""

from pathlib import Path

from jobwire.config import Config, load_config


class ConfigWatch:
    def __init__(self, config: Config) -> None:
        self._path = config.path
        self._tags_file = config.tags_file
        self._at_start = self._seen = self._stamps()
        # The file may have been edited since `config` was read, so the first poll reads it again.
        self._loaded: list[object] | None = None
        self._first = config

    def poll(self) -> Config | None:
        """The config, if its files have changed. Raises ConfigError once for each bad edit."""
        stamps, before = self._stamps(), self._seen
        self._seen = stamps
        # An editor may be halfway through saving, so the files must hold still between two polls.
        if stamps != before or stamps == self._loaded:
            return None
        untouched = self._loaded is None and stamps == self._at_start
        self._loaded = stamps
        config = load_config(self._path)
        self._tags_file = config.tags_file
        return None if untouched and config == self._first else config

    def _stamps(self) -> list[object]:
        return [_stamp(path) for path in (self._path, self._tags_file) if path]


def _stamp(path: Path) -> object:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size
