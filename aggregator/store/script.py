"""Lua scripts, kept as files."""

import hashlib
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from aggregator.store.keys import Key

SCRIPTS = Path(__file__).parent / "scripts"


class Script:
    """Files joined into one script, which sees its arguments as `args` and key names as `key`.

    The only declared key is the prefix: on a Cluster its hash tag routes the call to the one slot
    that holds the board. A script can't roll back, so it checks first and then writes; and the
    client may send it twice, so a second run must do no harm.
    """

    def __init__(self, *files: Path, keys: Sequence[type[StrEnum]] = ()) -> None:
        self._files = files
        self._keys: list[StrEnum] = [*Key, *(key for names in keys for key in names)]

    @cached_property
    def text(self) -> str:
        names = ", ".join(f'{key.name.lower()} = KEYS[1] .. "{key}"' for key in self._keys)
        preamble = f"local args, key = cmsgpack.unpack(ARGV[1]), {{{names}}}"
        return "\n".join([preamble, *(file.read_text() for file in self._files)])

    @cached_property
    def sha(self) -> str:
        return hashlib.sha1(self.text.encode(), usedforsecurity=False).hexdigest()
