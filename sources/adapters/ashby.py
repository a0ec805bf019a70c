"""Ashby job boards."""

from sources.adapter import Adapter, Document, Page
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import places, salary, workplace
from sources.posting import Posting, Salary
from sources.service import hiring_system


def page(document: Document) -> Page:
    return Page(read_json(document.body).jobs("jobs"))


def posting(item: Item, document: Document) -> Posting | None:
    if item.get("isListed") is False:  # meant for direct links only
        return None
    offices = [item, *item.each("secondaryLocations")]
    return Posting(
        id=item["id"],
        title=item["title"],
        url=item["jobUrl"],
        location=places(office["location"] for office in offices),
        description=item["descriptionHtml"],
        published_at=item.time("publishedAt"),
        # isRemote is true for hybrid jobs too.
        workplace=workplace(item["workplaceType"] or item["isRemote"]),
        countries=tuple(office["address.postalAddress.addressCountry"] for office in offices),
        salary=_salary(item),
        employment=item["employmentType"],
    )


def _salary(item: Item) -> Salary | None:
    if item.get("shouldDisplayCompensationOnJobPostings") is False:
        return None
    for pay in item.each("compensation.summaryComponents"):
        if pay["compensationType"] == "Salary":
            return salary(pay["minValue"], pay["maxValue"], pay["currencyCode"], pay["interval"])
    return None


ADAPTER = Adapter(
    service=hiring_system("Ashby", "https://www.ashbyhq.com", gap=0.5),
    address="https://api.ashbyhq.com/posting-api/job-board/{board}?includeCompensation=true",
    page=page,
    posting=posting,
    sites={r"(?:jobs\.ashbyhq\.com|api\.ashbyhq\.com/posting-api/job-board)/{board}": ""},
    telltale='"jobUrl"',
)
