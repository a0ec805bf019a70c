"""Working Nomads."""

import re

from sources.adapter import Adapter, Document, Page
from sources.durations import HOUR
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.posting import Posting
from sources.service import Service

_NUMBER = re.compile(r"/job/go/(\d+)")


def page(document: Document) -> Page:
    return Page(read_json(document.body).jobs())


def posting(item: Item, document: Document) -> Posting:
    number = _NUMBER.search(item["url"])
    return Posting(
        id=number[1] if number else item["url"],
        title=item["title"],
        url=item["url"],
        company=item["company_name"],
        location=item["location"],
        description=item["description"],
        published_at=item.time("pub_date"),
        workplace="remote",
        tags=item.words("tags"),
    )


ADAPTER = Adapter(
    service=Service(
        every=HOUR, label="Working Nomads", homepage="https://www.workingnomads.com", gap=2
    ),
    address="https://www.workingnomads.com/api/exposed_jobs/",
    page=page,
    posting=posting,
    sites={r"workingnomads\.com?": ""},
    telltale="workingnomads.com",
)
