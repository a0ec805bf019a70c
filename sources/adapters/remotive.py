"""Remotive. Its terms advise four calls a day, and forbid passing jobs to other job sites."""

import re

from sources.adapter import Adapter, Document, Page
from sources.durations import HOUR
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.posting import Posting
from sources.service import Service

_TRACKING_PIXEL = re.compile(r"<img [^<>]{0,100}/job/track/[^<>]*>")


def page(document: Document) -> Page:
    return Page(read_json(document.body).jobs("jobs"))


def posting(item: Item, document: Document) -> Posting:
    return Posting(
        id=item["id"],
        title=item["title"],
        url=item["url"],
        company=item["company_name"],
        location=item["candidate_required_location"],
        description=_TRACKING_PIXEL.sub("", item["description"]),
        published_at=item.time("publication_date"),
        workplace="remote",
        salary_text=item["salary"],
        employment=item["job_type"],
        tags=item.texts("tags"),
    )


ADAPTER = Adapter(
    # More than two calls a minute are blocked.
    service=Service(every=6 * HOUR, label="Remotive", homepage="https://remotive.com", gap=31),
    address="https://remotive.com/api/remote-jobs",
    page=page,
    posting=posting,
    sites={r"remotive\.(?:com|io)": ""},
    telltale='"candidate_required_location"',
)
