"""Reading values of unknown shape."""

from collections.abc import Mapping
from typing import Any

from sources.formats.dates import read_deadline, read_time
from sources.listing import SourceError, refuse_too_many_jobs


class Item:
    """Part of a document. What is missing or of the wrong type reads as empty, so one odd field
    never costs a job. A path is keys joined by dots."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __getitem__(self, path: str) -> str:
        """The text at a path."""
        value = self.get(path)
        return value.strip() if type(value) is str else _text(value)

    def get(self, path: str) -> Any:
        value = self.value
        if "." not in path:
            return value.get(path) if isinstance(value, dict) else None
        for key in path.split("."):
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def first(self, *keys: str) -> str:
        """The first text under any of these keys."""
        values = self.value
        if isinstance(values, dict):
            for key in keys:
                if key in values and (text := _text(values[key])):
                    return text
        return ""

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def flag(self, path: str) -> bool:
        return self[path].lower() in ("true", "1")

    def count(self, path: str) -> int:
        text = self[path]
        return int(text) if text.isdecimal() and len(text) < 10 else 0

    def time(self, path: str) -> int | None:
        return read_time(self[path])

    def deadline(self, path: str) -> int | None:
        return read_deadline(self[path])

    def texts(self, path: str) -> tuple[str, ...]:
        value = self.get(path)
        if isinstance(value, list):
            return tuple(filter(None, map(_text, value))) if value else ()
        return (text,) if (text := _text(value)) else ()

    def words(self, path: str) -> tuple[str, ...]:
        """A list, or one text with commas in it."""
        value = self.get(path)
        return tuple(value.split(",")) if isinstance(value, str) else self.texts(path)

    def each(self, path: str) -> list["Item"]:
        value = self.get(path)
        if isinstance(value, list):
            return list(map(Item, value))
        return [] if value is None else [Item(value)]

    def plus(self, extra: Mapping[str, Any]) -> "Item":
        return Item({**self.value, **extra}) if isinstance(self.value, dict) else self

    def jobs(self, path: str = "") -> list["Item"]:
        """The list of jobs. Its absence is an error, lest it be taken for an empty board."""
        value = self.get(path) if path else self.value
        if not isinstance(value, list):
            where = f' under "{path}"' if path else ""
            raise SourceError(f"the reply has no list of jobs{where}; check the type and address")
        refuse_too_many_jobs(len(value))
        return [Item(entry) for entry in value]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if isinstance(value, (int, float)) else ""
