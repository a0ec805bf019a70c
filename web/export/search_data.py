"""What static/exported.js searches. Filters are spelled as they are on the live site."""

from typing import Any

import jinja2

from aggregator.job import Job
from aggregator.normalize.geography import country_name
from aggregator.query.fields import term_text
from web import display, pages
from web.search.facets import FACETS, SHOWN, WORKPLACES, Facet, Option

SEARCHABLE = 10_000  # the newest jobs; a browser downloads all of them


def search_data(
    jobs: list[Job], templates: jinja2.Environment, service_of: display.ServiceOf
) -> dict[str, Any]:
    newest = jobs[:SEARCHABLE]
    return {
        "total": len(jobs),
        "shown": SHOWN,
        "facets": [_facet(facet, newest, service_of) for facet in FACETS],
        "jobs": [_entry(job, str(templates.call_filter("row", job))) for job in newest],
    }


def _facet(facet: Facet, jobs: list[Job], service_of: display.ServiceOf) -> dict[str, Any]:
    labels = {term: label for job in jobs[::-1] for term, label in facet.options_of(job).items()}
    options = sorted((Option(term, label, 0) for term, label in labels.items()), key=facet.order)
    return {
        "title": facet.title,
        "byCount": facet.order is Option.commonest_first,
        "labels": {term_text(it.term): pages.option_label(it, service_of) for it in options},
    }


def _entry(job: Job, row: str) -> dict[str, Any]:
    workplace = WORKPLACES[job.workplace] if job.workplace else ""
    places = [job.location, *map(country_name, job.countries), workplace]
    day = display.local_day(job.created_at)
    return {
        "text": " ".join([job.title, job.company, *places, *job.tags]),
        "filters": [term_text(term) for facet in FACETS for term in facet.options_of(job)],
        "day": [display.day_name(day, None), display.long_date(day)],
        "row": row,
    }
