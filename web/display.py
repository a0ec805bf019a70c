"""A job's fields in the words and shapes that pages show. Days are those of the local zone."""

import re
import zlib
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from aggregator.job import Job
from aggregator.normalize.description import plain_text, sanitize
from sources.durations import DAY, HOUR, MINUTE
from sources.service import Service

ServiceOf = Callable[[str], Service | None]

_HUES = 10

_sanitize = lru_cache(maxsize=256)(sanitize)  # most of a feed's cost, and feeds share their jobs


class Credit(NamedTuple):
    label: str
    url: str


def credits(job: Job, service_of: ServiceOf) -> list[Credit]:
    """Each source that lists the job, with the address of its own copy."""
    urls = {job.source: job.url} | {copy.source: copy.url for copy in job.also}
    return [Credit(source_label(name, service_of), web_url(url)) for name, url in urls.items()]


def source_label(name: str, service_of: ServiceOf) -> str:
    service = service_of(name)
    return service.label if service and service.label else name


def web_url(url: str) -> str:
    return url if url[:8].lower().startswith(("https://", "http://")) else "#"


def description(job: Job) -> Markup:
    """Cleaned again, because other programs can write to the store."""
    return Markup(_sanitize(job.description))


def headline(job: Job) -> str:
    company = f" at {job.company}" if job.company else ""
    return f"{job.title}{company} ({job.location})" if job.location else job.title + company


def excerpt(job: Job, length: int = 200) -> str:
    text = plain_text(job.description).replace("\n", " ")
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"


@lru_cache(maxsize=4096)
def monogram(name: str) -> Markup:
    """A stand-in for a logo: nothing is loaded from other hosts."""
    letter = re.search(r"[^\W_]", name)
    return Markup('<span class="logo hue{}" aria-hidden="true">{}</span>').format(
        zlib.crc32(name.casefold().encode()) % _HUES, letter[0].upper()[0] if letter else "•"
    )


def age(then: float, now: float) -> str:
    for unit, size in (("y", 365 * DAY), ("mo", 30 * DAY), ("d", DAY), ("h", HOUR), ("m", MINUTE)):
        if now - then >= size:
            return f"{int((now - then) // size)}{unit} ago"
    return "just now"


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(min(max(seconds, 0), 2**37), UTC)


def iso(seconds: float) -> str:
    return moment(seconds).isoformat().replace("+00:00", "Z")


def local_day(seconds: float) -> date:
    return date.fromtimestamp(min(max(seconds, 0), 2**37))


def by_day(jobs: Iterable[Job]) -> list[tuple[date, list[Job]]]:
    days = groupby(jobs, lambda job: local_day(job.created_at))
    return [(day, list(group)) for day, group in days]


def day_name(day: date, now: float | None) -> str:
    """Without `now`, for a page that may be read days later, the name is always the weekday."""
    days_ago = None if now is None else (local_day(now) - day).days
    return "Today" if days_ago == 0 else "Yesterday" if days_ago == 1 else f"{day:%A}"


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
