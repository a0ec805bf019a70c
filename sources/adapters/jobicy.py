"""Jobicy. Its jobs may not be passed to other job sites."""

from sources.adapter import Adapter, Document, Page
from sources.durations import HOUR
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import salary
from sources.posting import Posting
from sources.service import Service


def page(document: Document) -> Page:
    return Page(read_json(document.body).jobs("jobs"))


def posting(item: Item, document: Document) -> Posting:
    currency = item["salaryCurrency"]
    return Posting(
        id=item["id"],
        title=item["jobTitle"],
        url=item["url"],
        company=item["companyName"],
        location=item["jobGeo"],
        description=item["jobDescription"],
        published_at=item.time("pubDate"),
        workplace="remote",
        salary=salary(item["salaryMin"], item["salaryMax"], currency, item["salaryPeriod"])
        or salary(item["annualSalaryMin"], item["annualSalaryMax"], currency, "year"),
        employment=", ".join(item.texts("jobType")),
        tags=item.texts("jobIndustry"),
    )


ADAPTER = Adapter(
    service=Service(every=HOUR, label="Jobicy", homepage="https://jobicy.com", gap=2),
    address="https://jobicy.com/api/v2/remote-jobs?count=100",
    page=page,
    posting=posting,
    sites={r"jobicy\.com": ""},
    telltale='"jobTitle"',
)
