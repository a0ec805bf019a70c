"""Which keys make up a board. The database may hold other boards' and other programs' too."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from aggregator.store.client import ServerKey
from aggregator.store.keys import Key
from aggregator.store.script import Script

_FOLDER = Path(__file__).parent


class Scope(Struct):
    """Key names, as scope.lua reads them. One that ends in ":" stands for all that it starts."""

    names: list[str]
    left_out: list[str]  # beginnings of names


def scope_of(names: Iterable[str], *, left_out: Iterable[str] = ()) -> Scope:
    return Scope([name for name in names if name != Key.FORMAT], list(left_out))


def scoped_script(name: str) -> Script:
    return Script(_FOLDER / "scope.lua", _FOLDER / name, keys=[ServerKey])
