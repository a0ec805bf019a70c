"""Personio's XML feed, which is not RSS."""

from urllib.parse import quote

from sources.adapter import Adapter, Document, Page
from sources.formats.documents import element_value, job_elements, local_name, read_xml, unreadable
from sources.formats.item import Item
from sources.formats.values import places, salary, section
from sources.listing import SourceError
from sources.posting import Posting
from sources.service import hiring_system


def page(document: Document) -> Page:
    root = read_xml(document.body)
    if local_name(root) != "workzag-jobs":
        raise SourceError(unreadable(document.body, "a Personio feed"))
    return Page([Item(element_value(position)) for position in job_elements(root, "position")])


def posting(item: Item, document: Document) -> Posting:
    parts = item.each("jobDescriptions.jobDescription")
    pay = Item(item.get("salaryInformation"))
    return Posting(
        id=item["id"],
        title=item["name"],
        url=f"/job/{quote(item['id'])}",
        company=item["subcompany"],
        location=places([item["office"], *item.texts("additionalOffices.office")]),
        description="".join(section(part["name"], part["value"]) for part in parts),
        drafted_at=item.time("createdAt"),
        salary=salary(pay["min"], pay["max"], pay["currencyCode"], pay["type"]),
        employment=", ".join(item.texts("schedule") + item.texts("employmentType")),
    )


ADAPTER = Adapter(
    service=hiring_system(
        "Personio", "https://www.personio.com", domains=("personio.de", "personio.com")
    ),
    address="https://{board}.jobs.personio.de/xml?language=en",
    page=page,
    posting=posting,
    sites={r"{subdomain}\.jobs\.personio\.(?:de|com)": ""},
    telltale="<workzag-jobs",
)
