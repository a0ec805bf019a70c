"""The `[store]` table of the config."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct


class StoreSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    url: str = ""
    data_dir: Path = Path("data")
    prefix: str = ""
    keep: Annotated[int, Meta(ge=1, le=100_000)] = 300
