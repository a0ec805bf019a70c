"""Any RSS, Atom or JSON feed."""

import re
from collections import Counter
from hashlib import sha256

from sources.adapter import Adapter, Document, Page
from sources.durations import MINUTE
from sources.formats.dates import read_deadline
from sources.formats.feeds import read_feed
from sources.formats.item import Item
from sources.formats.values import places
from sources.posting import Posting
from sources.service import Service

# Jobs share such a link even on a day with only one, and an id must not change as others come.
_CAREERS_PAGE = re.compile(r"https?://[^/?#]+(?:/(?:careers?|jobs|vacancies))?/?", re.IGNORECASE)


def page(document: Document) -> Page:
    feed = read_feed(document)
    _tell_apart([item for item in feed.items if not item.first("guid") and item.first("link")])
    return feed


def _tell_apart(items: list[Item]) -> None:
    """With no guid the link is the id, unless several items share it."""
    uses = Counter(item["link"] for item in items)
    for item in items:
        if uses[item["link"]] > 1 or _CAREERS_PAGE.fullmatch(item["link"]):
            words = f"{item['title']}\n{item['company']}".encode(errors="replace")
            item.value["guid"] = f"{item['link']}#{sha256(words).hexdigest()[:12]}"


def posting(item: Item, document: Document) -> Posting:
    guid, link = item.first("guid"), item.first("link", "url")
    return Posting(
        id=guid or link,
        title=item.first("title"),
        url=link or (guid if guid.startswith(("http://", "https://")) else ""),
        company=item.first("company", "company_name", "companyName", "employer")
        or item["company.name"]
        or _author_if_employer(item),
        location=places(item.texts("location")),
        description=item.first("description"),
        published_at=item.time("pubDate"),
        expires_at=read_deadline(item.first("expires_at", "expiration_date", "expirationDate")),
        salary_text=item.first("salary"),
        employment=item.first("job_type", "type"),
        tags=item.texts("category") + item.words("job_category"),
    )


def _author_if_employer(item: Item) -> str:
    """An author is as often an editor, so it counts only if the title names it too."""
    author = item["author.name"]
    return author if author in item.first("title") else ""


_WP_JOB_MANAGER = "/?feed=job_feed&posts_per_page=100"

ADAPTER = Adapter(
    service=Service(every=30 * MINUTE, syndicates=True),
    page=page,
    posting=posting,
    marks={"wp-job-manager": _WP_JOB_MANAGER, "job_listing": _WP_JOB_MANAGER},
)
