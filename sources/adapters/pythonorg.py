"""The python.org job board. Its items have no dates."""

import re

from msgspec import structs

from sources.adapter import Adapter, Document
from sources.adapters import feed
from sources.durations import HOUR
from sources.formats.item import Item
from sources.formats.values import place
from sources.posting import Posting
from sources.service import Service

_LEGAL_FORM = re.compile(
    r"(?:inc|llc|llp|l\.l\.c|lp|ltd|limited|corp|co|plc|pbc|gmbh|ag|s\.?a|s\.?l|b\.?v|s\.?r\.?[lo])\.?",
    re.IGNORECASE,
)


def posting(item: Item, document: Document) -> Posting:
    # "Role, Company", where either half can hold commas: "Engineer, AI, UpDoc, Inc."
    parts = item["title"].split(", ")
    cut = -2 if len(parts) > 2 and _LEGAL_FORM.fullmatch(parts[-1]) else -1
    role, company = ", ".join(parts[:cut]), ", ".join(parts[cut:])
    first_line, _, rest = item["description"].partition("\n")
    is_place = "<" not in first_line
    return structs.replace(
        feed.posting(item, document),
        title=role or company,
        company=company if role else "",
        location=place(*first_line.strip().split(", ")) if is_place else "",
        description=rest if is_place else item["description"],
    )


ADAPTER = Adapter(
    service=Service(every=HOUR, label="Python.org", homepage="https://www.python.org/jobs/", gap=2),
    address="https://www.python.org/jobs/feed/rss/",
    page=feed.page,
    posting=posting,
    sites={r"python\.org/jobs": ""},
    telltale="<title>Python.org Jobs",
)
