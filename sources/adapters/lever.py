"""Lever job sites."""

from sources.adapter import Adapter, Document, Page, Paging
from sources.addresses import parameter
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import places, salary, section, workplace
from sources.posting import Posting
from sources.service import hiring_system


def page(document: Document) -> Page:
    items = read_json(document.body).jobs()
    size = parameter(document.url, "limit")  # without it, the reply is the whole board
    return Page(items, paging=Paging("skip", by_offset=True, size=size) if size else None)


def posting(item: Item, document: Document) -> Posting:
    lists = (section(part["text"], f"<ul>{part['content']}</ul>") for part in item.each("lists"))
    pay = Item(item.get("salaryRange"))
    return Posting(
        id=item["id"],
        title=item["text"],
        url=item["hostedUrl"],
        location=places([item["categories.location"], *item.texts("categories.allLocations")]),
        description="".join(
            [item["description"], *lists, item["salaryDescription"], item["additional"]]
        ),
        drafted_at=item.time("createdAt"),
        workplace=workplace(item["workplaceType"]),
        countries=item.texts("country"),
        salary=salary(pay["min"], pay["max"], pay["currency"], pay["interval"]),
        employment=item["categories.commitment"],
    )


ADAPTER = Adapter(
    service=hiring_system("Lever", "https://www.lever.co"),
    address="https://api.lever.co/v0/postings/{board}?mode=json",
    page=page,
    posting=posting,
    sites={
        r"(?:jobs\.lever\.co|api\.lever\.co/v0/postings)/{board}": "",
        r"(?:jobs\.eu\.lever\.co|api\.eu\.lever\.co/v0/postings)/{board}": (
            "https://api.eu.lever.co/v0/postings/{board}?mode=json"
        ),
    },
    telltale='"hostedUrl"',
)
