"""The `[store]` table of the config."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from aggregator.store.address import parse_address


class StoreSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # redis://, rediss://, unix:// or redis+sentinel://. Empty: a private server.
    url: str = ""
    # The private server's files.
    data_dir: Path = Path("data")
    # Put before every key. On a Cluster it must hold a hash tag, such as "{jobs}:".
    prefix: str = ""
    # How many of the newest open jobs to store.
    keep: Annotated[int, Meta(ge=1, le=100_000)] = 300
    # Whether a post waits until its record is on a replica.
    # Unset: always under Sentinel, and otherwise while the server has a replica.
    wait_for_replica: bool | None = None

    def __post_init__(self) -> None:
        if self.url:
            parse_address(self.url)
        if self.prefix.startswith("job:"):
            raise ValueError('`prefix` must not start with "job:", which marks jobs; try "jobs:"')
