"""Greenhouse job boards."""

from sources.adapter import Adapter, Document, Page
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import unescape_markup
from sources.posting import Posting
from sources.service import hiring_system


def page(document: Document) -> Page:
    board = read_json(document.body)
    return Page(board.jobs("jobs"))


def posting(item: Item, document: Document) -> Posting:
    return Posting(
        id=item["id"],
        title=item["title"],
        url=item["absolute_url"],
        company=item["company_name"],
        location=item["location.name"],
        description=unescape_markup(item["content"]),
        published_at=item.time("first_published"),  # updated_at moves in bulk
        expires_at=item.deadline("application_deadline"),
    )


ADAPTER = Adapter(
    service=hiring_system("Greenhouse", "https://www.greenhouse.com"),
    address="https://boards-api.greenhouse.io/v1/boards/{board}/jobs?content=true",
    page=page,
    posting=posting,
    sites={
        r"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/embed/[\w/]+\?(?:\S{0,200}?&)?for={board}": "",
        r"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/(?!embed\b){board}": "",
        r"(?:boards-)?api(?:\.eu)?\.greenhouse\.io/v1/boards/{board}": "",
    },
    telltale='"absolute_url"',
)
