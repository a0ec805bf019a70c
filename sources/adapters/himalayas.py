"""Himalayas. Its data changes once a day, and may not be passed to other job sites."""

from urllib.parse import urlsplit

from sources.adapter import Adapter, Document, Page, Paging
from sources.durations import DAY
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import places, salary
from sources.posting import Posting
from sources.service import Service

_ALL_TIME_ZONES = 24


def page(document: Document) -> Page:
    board = read_json(document.body)
    is_search = urlsplit(document.url).path.rstrip("/").endswith("/search")
    paging = Paging("page") if is_search else Paging("offset", by_offset=True)
    return Page(board.jobs("jobs"), paging=paging, total=board.count("totalCount"))


def posting(item: Item, document: Document) -> Posting:
    countries = item.texts("locationRestrictions") or tuple(
        country["name"] for country in item.each("locationRestrictions")
    )
    is_limited_by_time = 0 < len(item.each("timezoneRestrictions")) < _ALL_TIME_ZONES
    period = item["salaryPeriod"] or "year"  # amounts were yearly before there was a period
    return Posting(
        id=item["guid"],
        title=item["title"],
        url=item.first("applicationLink", "guid"),
        company=item["companyName"],
        location=places(countries) or ("" if is_limited_by_time else "Worldwide"),
        description=item["description"],
        published_at=item.time("pubDate"),
        expires_at=item.deadline("expiryDate"),
        workplace="remote",
        countries=countries,
        salary=salary(item["minSalary"], item["maxSalary"], item["currency"], period),
        employment=item["employmentType"],
    )


ADAPTER = Adapter(
    service=Service(every=DAY, label="Himalayas", homepage="https://himalayas.app", gap=2),
    address="https://himalayas.app/jobs/api?limit=20&offset=0",
    page=page,
    posting=posting,
    sites={
        r"himalayas\.app/jobs/api{rest}": "https://himalayas.app/jobs/api{rest}",
        r"himalayas\.app": "",
    },
    telltale='"applicationLink"',
)
