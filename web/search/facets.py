"""The clickable filters: what each job offers, and what a click does to a query."""

from collections.abc import Callable
from typing import NamedTuple

from aggregator.job import Job
from aggregator.normalize.geography import country_name
from aggregator.query import searchable
from aggregator.query.tree import And, Query, all_of

WORKPLACES = {"remote": "Remote", "hybrid": "Hybrid", "onsite": "On-site"}
SHOWN = 7  # options for each facet

_PAY_STEPS = (50, 100, 150, 200)  # thousands a year, in currencies of about the same worth
_PAY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "CAD": "CA$", "AUD": "A$", "CHF": "CHF "}


class Option(NamedTuple):
    term: str  # KIND:VALUE, as in `searchable.terms`
    label: str
    jobs: int

    def commonest_first(self) -> tuple[str | int, ...]:
        return -self.jobs, self.term

    def by_currency_then_amount(self) -> tuple[str | int, ...]:
        return ["any", *_PAY_SIGNS].index(self.term[-3:]), len(self.term), self.term


class Facet(NamedTuple):
    name: str
    title: str
    options_of: Callable[[Job], dict[str, str]]  # term -> label, for each term that finds the job
    order: Callable[[Option], tuple[str | int, ...]] = Option.commonest_first
    bundled: bool = False  # a job's terms come in few combinations, which are counted whole


def conditions(query: Query) -> tuple[Query, ...]:
    """The parts that must all hold."""
    return query.parts if isinstance(query, And) else (query,)


def toggled(query: Query, condition: Query) -> Query:
    parts = conditions(query)
    if condition in parts:
        return all_of(*(part for part in parts if part != condition))
    return all_of(query, condition)


def _workplace(job: Job) -> dict[str, str]:
    return {f"is:{job.workplace}": WORKPLACES[job.workplace]} if job.workplace else {}


def _countries(job: Job) -> dict[str, str]:
    anywhere = {"country:worldwide": "Anywhere"} if "worldwide" in job.remote_from else {}
    return anywhere | {f"country:{code}": country_name(code) for code in job.countries}


def _pay(job: Job) -> dict[str, str]:
    options = {"salary:any": "Pay stated"} if job.salary else {}
    if (pay := searchable.yearly_pay(job)) and (sign := _PAY_SIGNS.get(pay.currency)):
        for step in _PAY_STEPS:
            if pay.high >= step * 1000:
                options[f"salary:>={step}k{pay.currency}"] = f"{sign}{step}k+"
    return options


def _tags(job: Job) -> dict[str, str]:
    return {f"tag:{key}": tag for tag in job.tags if (key := searchable.tag_key(tag))}


def _company(job: Job) -> dict[str, str]:
    return dict.fromkeys(searchable.field_terms(job, "company"), job.company)


def _sources(job: Job) -> dict[str, str]:
    names = (job.source, *(copy.source for copy in job.also))
    return {f"source:{name.lower()}": name for name in names}


FACETS = (
    Facet("workplace", "Workplace", _workplace, bundled=True),
    Facet("pay", "Yearly pay", _pay, Option.by_currency_then_amount, bundled=True),
    Facet("country", "Country", _countries),
    Facet("tag", "Tag", _tags),
    Facet("company", "Company", _company),
    Facet("source", "Source", _sources),
)
