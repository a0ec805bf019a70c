"""We Work Remotely's feeds: all jobs, or one category's."""

from msgspec import structs

from sources.adapter import Adapter, Document
from sources.adapters import feed
from sources.durations import HOUR
from sources.formats.item import Item
from sources.posting import Posting
from sources.service import Service


def posting(item: Item, document: Document) -> Posting:
    company, colon, role = item["title"].partition(": ")
    if not colon:
        company, colon, role = item["title"].partition(":")
    return structs.replace(
        feed.posting(item, document),
        title=role or company,
        company=company if role else "",
        location=item["region"],
        workplace="remote",
        tags=item.words("skills"),
    )


ADAPTER = Adapter(
    service=Service(
        every=HOUR, label="We Work Remotely", homepage="https://weworkremotely.com", gap=2
    ),
    address="https://weworkremotely.com/remote-jobs.rss",
    page=feed.page,
    posting=posting,
    sites={
        r"weworkremotely\.com/categories/(?P<rest>[\w-]+)": (
            "https://weworkremotely.com/categories/{rest}.rss"
        ),
        r"weworkremotely\.com": "",
    },
    telltale="<title>We Work Remotely",
)
