"""The HTML pages, from data that has already been read. The live site and the export share them."""

import math
from datetime import date, timedelta
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from aggregator.job import Job
from aggregator.query import Query, QueryError, parse
from aggregator.query.fields import term_text
from aggregator.query.tree import Phrase, Prefix, all_of
from web import display, feeds
from web.backend import PublicStatus
from web.job_posting import job_posting
from web.search.facets import FACETS, Option, conditions, toggled
from web.search.index import Counts

_CHART_DAYS = 30


class Choice(NamedTuple):
    """A link that turns one filter on or off."""

    label: str
    q: str
    selected: bool = True
    jobs: int = 0


def render(templates: jinja2.Environment, name: str, **context: Any) -> bytes:
    return feeds.encode(templates.get_template(name).render({"viewer": None} | context))


def rows(templates: jinja2.Environment, jobs: list[Job]) -> Markup:
    """Jobs under their day headings."""
    return Markup(templates.get_template("days.html").render(jobs=jobs))


def filter_context(query: Query, counts: Counts, service_of: display.ServiceOf) -> dict[str, Any]:
    """`facets` beside the list, and `chips` above it for the filters that are on."""
    chosen = conditions(query)
    labels: dict[Query, str] = {}
    facets = []
    for facet, options in counts:
        choices = []
        for option in options:
            try:
                condition = parse(term_text(option.term))
            except QueryError:
                continue  # such as a country code that another program made up
            label = labels[condition] = option_label(option, service_of)
            q = str(toggled(query, condition))
            choices.append(Choice(label, q, condition in chosen, option.jobs))
        if choices:
            facets.append((facet.title, choices))
    chips = [
        Choice(labels.get(part, str(part)), str(toggled(query, part)))
        for part in chosen
        if not isinstance(part, Phrase | Prefix)
    ]
    return {"facets": facets, "chips": chips}


def option_label(option: Option, service_of: display.ServiceOf) -> str:
    """Many employers' boards share one service, so those go by their own names."""
    service = service_of(option.label) if option.term.startswith("source:") else None
    return service.label if service and service.label and not service.direct else option.label


def widened(query: Query) -> Query | None:
    """The query with its last word taken as unfinished."""
    *rest, last = conditions(query) or [None]
    if not isinstance(last, Phrase) or len(last.words) > 1:
        return None
    return all_of(*filter(None, rest), Prefix(last.field, last.words[0]))


def job_context(job: Job, service_of: display.ServiceOf) -> dict[str, Any]:
    related = [
        (label, term_text(term))
        for facet in FACETS
        if facet.name in ("tag", "company")
        for term, label in facet.options_of(job).items()
    ]
    return {"job": job, "related": related, "posting": job_posting(job, service_of)}


def status_context(status: PublicStatus, today: date) -> dict[str, Any]:
    days = [today - timedelta(ago) for ago in reversed(range(_CHART_DAYS))]
    chart = [(day, status.jobs_per_day.get(day.isoformat(), 0)) for day in days]
    peak = max(count for _, count in chart)
    step = 10 ** int(math.log10(peak or 1))
    return {"status": status, "chart": chart, "top": math.ceil((peak or 1) / step) * step}
