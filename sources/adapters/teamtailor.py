"""Teamtailor career sites, on their own domains too."""

from msgspec import structs

from sources.adapter import Adapter, Document, Page, Paging
from sources.adapters import feed
from sources.addresses import parameter
from sources.formats.item import Item
from sources.formats.values import place, places, workplace
from sources.posting import Posting
from sources.service import hiring_system


def page(document: Document) -> Page:
    paging = Paging("offset", by_offset=True, size=parameter(document.url, "per_page") or 100)
    return structs.replace(feed.page(document), paging=paging)


def posting(item: Item, document: Document) -> Posting:
    offices = item.each("locations.location")
    return structs.replace(
        feed.posting(item, document),
        company=item["channel"],
        location=places(
            place(office["city"], office["country"]) or office["name"] for office in offices
        ),
        workplace=workplace(item["remoteStatus"]),
        countries=tuple(office["country"] for office in offices),
    )


ADAPTER = Adapter(
    service=hiring_system(
        "Teamtailor", "https://www.teamtailor.com", gap=0.5, domains=("teamtailor.com",)
    ),
    address="https://{board}.teamtailor.com/jobs.rss?per_page=100",
    page=page,
    posting=posting,
    sites={
        r"{subdomain}\.na\.teamtailor\.com": (
            "https://{board}.na.teamtailor.com/jobs.rss?per_page=100"
        ),
        r"{subdomain}\.teamtailor\.com": "",
    },
    marks={"teamtailor-cdn.com": "/jobs.rss?per_page=100"},
    telltale="https://teamtailor.com/locations",
)
