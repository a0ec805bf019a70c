"""The `[readers]` table of the config."""

from typing import Annotated

from msgspec import Meta, Struct


class ReaderSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    enabled: bool = False
    # With more followers than this, nothing is pushed: reads merge the author's or topic's list.
    fan_out_limit: Annotated[int, Meta(ge=0)] = 1000
    signups_per_hour: Annotated[int, Meta(ge=1)] = 100  # from one address
    posts_per_hour: Annotated[int, Meta(ge=1)] = 120  # by one reader
    # How many reverse proxies add to X-Forwarded-For. Default: 1 if base_url is https, else 0.
    proxies: Annotated[int, Meta(ge=0)] | None = None
