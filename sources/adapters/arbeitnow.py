"""Arbeitnow, mostly jobs in Germany."""

from sources.adapter import Adapter, Document, Page, Paging
from sources.durations import HOUR
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.posting import Posting
from sources.service import Service


def page(document: Document) -> Page:
    board = read_json(document.body)
    # links.next carries a filter that nobody asked for, so it only says that there is more.
    return Page(board.jobs("data"), paging=Paging("page") if board["links.next"] else None)


def posting(item: Item, document: Document) -> Posting:
    return Posting(
        id=item["slug"],
        title=item["title"],
        url=item["url"],
        company=item["company_name"],
        location=item["location"],
        description=item["description"],
        published_at=item.time("created_at"),
        workplace="remote" if item.flag("remote") else None,
        employment=", ".join(item.texts("job_types")),
        tags=item.texts("tags"),
    )


ADAPTER = Adapter(
    service=Service(every=HOUR, label="Arbeitnow", homepage="https://www.arbeitnow.com", gap=2),
    address="https://www.arbeitnow.com/api/job-board-api",
    page=page,
    posting=posting,
    sites={r"arbeitnow\.com": ""},
    telltale='"job_types"',
)
