"""SmartRecruiters companies. The list is paged, and has no descriptions."""

from urllib.parse import quote, urlsplit

from msgspec import structs

from sources.adapter import Adapter, Details, Document, Page, Paging
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import place, section, workplace
from sources.posting import Posting
from sources.service import hiring_system


def page(document: Document) -> Page:
    board = read_json(document.body)
    paging = Paging("offset", by_offset=True, size=board.count("limit"))
    return Page(board.jobs("content"), paging=paging, total=board.count("totalFound"))


def posting(item: Item, document: Document) -> Posting:
    office = Item(item.get("location"))
    company = item["company.identifier"] or document.board
    link = f"https://jobs.smartrecruiters.com/{quote(company)}/{quote(item['id'])}"
    return Posting(
        id=item["id"],
        title=item["name"],
        url=link if company else "",
        company=item["company.name"],
        location=place(*office["fullLocation"].split(", "))
        or place(office["city"], office["region"], office["country"].upper()),
        published_at=item.time("releasedDate"),
        workplace="hybrid" if office.flag("hybrid") else workplace(office["remote"]),
        countries=(office["country"].upper(),),
        employment=item["typeOfEmployment.label"],
    )


def details_address(list_address: str, posting: Posting) -> str:
    parts = urlsplit(list_address)
    path = f"{parts.path.rstrip('/')}/{quote(posting.id, safe='')}"
    return parts._replace(path=path, query="").geturl()


def with_details(posting: Posting, document: Document) -> Posting:
    sections = Item(read_json(document.body).get("jobAd.sections"))
    names = ("companyDescription", "jobDescription", "qualifications", "additionalInformation")
    parts = (section(sections[f"{name}.title"], sections[f"{name}.text"]) for name in names)
    return structs.replace(posting, description="".join(parts))


ADAPTER = Adapter(
    service=hiring_system("SmartRecruiters", "https://www.smartrecruiters.com", describes=True),
    address="https://api.smartrecruiters.com/v1/companies/{board}/postings?limit=100",
    page=page,
    posting=posting,
    details=Details(details_address, with_details),
    sites={
        r"(?:jobs|careers)\.smartrecruiters\.com/(?:oneclick-ui/company/)?{board}": "",
        r"api\.smartrecruiters\.com/v1/companies/{board}": "",
    },
    empty_if_unknown=True,
    telltale='"releasedDate"',
)
