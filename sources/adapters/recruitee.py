"""Recruitee careers sites. A token goes in `headers`, as X-Careers-Sites-Token."""

from sources.adapter import Adapter, Document, Page
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import place, places, salary, workplace
from sources.posting import Posting
from sources.service import hiring_system


def page(document: Document) -> Page:
    return Page(read_json(document.body).jobs("offers"))


def posting(item: Item, document: Document) -> Posting:
    offices = item.each("locations") or [item]
    pay = Item(item.get("salary"))
    # Several may be true, and the freest is the one that people search for.
    way = next((way for way in ("remote", "hybrid", "on_site") if item.flag(way)), "")
    return Posting(
        id=item["id"],
        title=item["title"],
        url=item["careers_url"],
        company=item["company_name"],
        location=places(place(office["city"], office["country"]) for office in offices)
        or item["location"],
        description=item["description"] + item["requirements"],
        published_at=item.time("published_at"),
        expires_at=item.deadline("close_at"),
        workplace=workplace(way),
        countries=tuple(office["country_code"] for office in offices),
        salary=salary(pay["min"], pay["max"], pay["currency"], pay["period"]),
        employment=item["employment_type_code"],
        tags=item.texts("tags"),
    )


ADAPTER = Adapter(
    service=hiring_system("Recruitee", "https://recruitee.com", domains=("recruitee.com",)),
    address="https://{board}.recruitee.com/api/offers/",
    page=page,
    posting=posting,
    sites={r"{subdomain}\.recruitee\.com": ""},
    marks={"recruiteecdn.com": "/api/offers/"},
    telltale='"careers_url"',
)
