"""A job, as stored and as printed."""

import msgspec
from msgspec import Struct

from sources.posting import Salary, Workplace


class Copy(Struct, frozen=True):
    source: str
    url: str


class Job(Struct, kw_only=True):
    source: str
    source_id: str
    title: str
    company: str = ""
    location: str = ""
    url: str
    description: str = ""  # sanitised HTML; every other field is plain text
    created_at: int
    tags: list[str] = []
    countries: list[str] = []
    workplace: Workplace | None = None
    remote_from: list[str] = []  # where remote work may be done: ISO codes, regions, "worldwide"
    salary: Salary | None = None
    also: list[Copy] = []
    expires_at: int | None = None
    direct: bool = False  # from the employer's own board

    @property
    def ref(self) -> str:
        """`SOURCE:ID`, the job's name in commands and in the store."""
        return f"{self.source}:{self.source_id}"

    def has_expired(self, now: float) -> bool:
        return self.expires_at is not None and self.expires_at <= now


decode_job = msgspec.json.Decoder(Job).decode
