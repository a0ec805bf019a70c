"""Workable accounts."""

from sources.adapter import Adapter, Document, Page
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import place, places
from sources.posting import Posting
from sources.service import hiring_system


def page(document: Document) -> Page:
    account = read_json(document.body)
    return Page([item.plus({"company": account["name"]}) for item in account.jobs("jobs")])


def posting(item: Item, document: Document) -> Posting:
    offices = [office for office in item.each("locations") if not office.flag("hidden")]
    shown = offices if item.each("locations") else [item]
    return Posting(
        id=item["shortcode"],
        title=item["title"],
        url=item.first("url", "shortlink"),
        company=item["company"],
        location=places(
            place(office["city"], office.first("region", "state"), office["country"])
            for office in shown
        ),
        description=item["description"],
        published_at=item.time("published_on"),
        workplace="remote" if item.flag("telecommuting") else None,
        countries=tuple(office.first("countryCode", "country") for office in shown),
        employment=item["employment_type"],
    )


ADAPTER = Adapter(
    # About eight calls in 40 seconds bring a ban of hours.
    service=hiring_system("Workable", "https://www.workable.com", gap=6, domains=("workable.com",)),
    address="https://apply.workable.com/api/v1/widget/accounts/{board}?details=true",
    page=page,
    posting=posting,
    sites={
        r"(?:apply|www)\.workable\.com/api/(?:v\d/)?(?:widget/)?accounts/{board}": "",
        r"apply\.workable\.com/(?!j/|api/){board}": "",
        r"{subdomain}\.workable\.com": "",
    },
    telltale='"shortcode"',
)
