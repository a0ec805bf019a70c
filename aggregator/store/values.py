"""Values on their way to the store: as text, and not too many at once."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")

# Jobs to a write: few enough not to stall Redis.
BATCH = 200


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def batches(items: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
