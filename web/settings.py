"""The `[web]` table of the config."""

import re
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta, Struct


class WebSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    host: str = "127.0.0.1"  # "0.0.0.0" to be reached from other machines
    port: Annotated[int, Meta(ge=0, le=65535)] = 8080  # 0 takes any free port
    page_size: Annotated[int, Meta(ge=1, le=1000)] = 150  # jobs on a page and in a feed
    base_url: str = ""  # the public address, which may end in a sub-path
    title: str = "jobwire"
    tagline: str = "The newest jobs, as they are posted."
    color: str = "#2f5fe0"  # the accent; lightened or darkened as needed to stay readable
    templates: Path | None = None  # a folder whose templates and static/ files replace ours

    def __post_init__(self) -> None:
        if self.base_url and not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", self.base_url):
            raise ValueError('base_url must be an address such as "https://jobs.example.org"')
        if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", self.color):
            raise ValueError(f'color "{self.color}" must be in hex, such as "#2f5fe0"')

    @property
    def root(self) -> str:
        """The path of the front page: "/", or such as "/board/"."""
        return urlsplit(self.base_url).path.rstrip("/") + "/"
