"""A job as schema.org's JobPosting."""

from typing import Any
from xml.sax.saxutils import escape

from aggregator.job import Job
from aggregator.normalize.geography import country_name
from web import display


def job_posting(job: Job, service_of: display.ServiceOf) -> dict[str, Any] | None:
    """schema.org markup, which passes a job to search engines' own job sites.

    Any of a merged job's sources may have supplied its text, so all must allow it.
    """
    services = map(service_of, [job.source, *(copy.source for copy in job.also)])
    if not all(service and service.syndicates for service in services):
        return None
    remote = job.workplace == "remote"
    countries = [{"@type": "Country", "name": country_name(code)} for code in job.countries]
    posting = {
        "@context": "https://schema.org",
        "@type": "JobPosting",
        "title": job.title,
        "description": str(display.description(job)) or escape(job.title),
        "datePosted": display.iso(job.created_at),
        "validThrough": job.expires_at and display.iso(job.expires_at),
        "hiringOrganization": job.company and {"@type": "Organization", "name": job.company},
        "jobLocationType": remote and "TELECOMMUTE",
        "applicantLocationRequirements": remote and countries,
        "jobLocation": not remote and _places(job),
        "baseSalary": _base_salary(job),
    }
    return _stated(posting)


def _places(job: Job) -> list[dict[str, Any]]:
    addresses = [{"addressCountry": code} for code in job.countries]
    if len(addresses) < 2 and job.location:
        addresses = [{"name": job.location, **(addresses[0] if addresses else {})}]
    return [{"@type": "Place", "address": {"@type": "PostalAddress", **at}} for at in addresses]


def _base_salary(job: Job) -> dict[str, Any] | None:
    if not (pay := job.salary) or not pay.currency or not pay.period:
        return None
    amounts = _stated({"minValue": pay.min, "maxValue": pay.max})
    value = {"@type": "QuantitativeValue", "unitText": pay.period.upper(), **amounts}
    return {"@type": "MonetaryAmount", "currency": pay.currency, "value": value}


def _stated(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
