"""A job's searchable form. The matcher and the search index both see a job only through this."""

from functools import lru_cache
from typing import NamedTuple

from aggregator.job import Job
from aggregator.normalize.geography import country_name
from aggregator.normalize.salary import yearly
from aggregator.query.words import spaced, words

TEXT_FIELDS = ("title", "company", "location", "tags", "description")  # the cheapest first
UNKNOWN = "unknown"

_spaced_label = lru_cache(maxsize=4096)(spaced)


class YearlyPay(NamedTuple):
    currency: str
    low: int
    high: int


def text(job: Job, field: str) -> str:
    """A field's words, parted by spaces: ready for an index that only splits at white space."""
    if field == "description":
        from aggregator.normalize.description import text_lines  # parsing has no need of nh3

        return spaced(text_lines(job.description))
    if field == "tags":
        return _apart(job.tags)
    if field == "location":  # so that "portugal" finds a job in "Lisbon"
        return _apart([job.location, *map(country_name, job.countries), job.workplace or ""])
    return spaced(getattr(job, field))


def terms(job: Job) -> set[str]:
    """All that `Exact` nodes look for, each as `KIND:VALUE`."""
    return {term for terms_of in _TERMS.values() for term in terms_of(job)}


def field_terms(job: Job, field: str) -> list[str]:
    """The part of `terms(job)` that a query on one field needs."""
    return _TERMS[field](job)


def yearly_pay(job: Job) -> YearlyPay | None:
    """In whole units. An open-ended range counts as its one stated figure."""
    if not job.salary or not job.salary.currency or not (ends := yearly(job.salary)):
        return None
    return YearlyPay(job.salary.currency, round(ends[0]), round(ends[1]))


@lru_cache(maxsize=4096)
def tag_key(tag: str) -> str:
    """One spelling for "Full-time", "full time" and "FULL_TIME"."""
    return "-".join(words(tag))


def company_words(company: str) -> str:
    return " ".join(words(company))


def _apart(labels: list[str]) -> str:
    """No query has the word "|", so no phrase runs from one label into the next."""
    return " | ".join(map(_spaced_label, labels))


def _source_terms(job: Job) -> list[str]:
    return [f"source:{name.lower()}" for name in (job.source, *(copy.source for copy in job.also))]


def _country_terms(job: Job) -> list[str]:
    return [f"country:{code}" for code in job.countries or [UNKNOWN]] + [
        f"from:{place}" for place in job.remote_from
    ]


def _from_terms(job: Job) -> list[str]:
    return _country_terms(job) if job.countries or job.remote_from else [f"from:{UNKNOWN}"]


_TERMS = {
    "source": _source_terms,
    "company": lambda job: [f"company:{name}"] if (name := company_words(job.company)) else [],
    "tag": lambda job: [f"tag:{tag_key(tag)}" for tag in job.tags],
    "is": lambda job: [f"is:{job.workplace or UNKNOWN}"],
    "salary": lambda job: [f"salary:{'any' if job.salary else UNKNOWN}"],
    "country": _country_terms,
    "from": _from_terms,
}
