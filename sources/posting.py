"""What every adapter yields."""

from typing import Literal

from msgspec import Struct

Workplace = Literal["remote", "hybrid", "onsite"]
Period = Literal["year", "month", "week", "day", "hour"]


class Salary(Struct, frozen=True):
    min: int | float | None  # so that a whole amount stays whole through JSON
    max: int | float | None
    currency: str | None
    period: Period | None


class Posting(Struct, kw_only=True, omit_defaults=True):
    """One advert as its source states it. Only `description` holds markup."""

    id: str
    title: str
    url: str
    company: str = ""
    location: str = ""
    description: str = ""  # HTML, not yet sanitised
    published_at: int | None = None
    drafted_at: int | None = None  # from services that tell only when a posting was created
    expires_at: int | None = None
    workplace: Workplace | None = None
    countries: tuple[str, ...] = ()  # ISO codes or names, from structured fields
    salary: Salary | None = None
    salary_text: str = ""
    employment: str = ""  # the source's own word, such as "FullTime"
    tags: tuple[str, ...] = ()
