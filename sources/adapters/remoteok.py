"""Remote OK. Its terms ask for its name and a followed link."""

import codecs
import re
from base64 import b64decode

from sources.adapter import Adapter, Document, Page
from sources.addresses import is_ip
from sources.durations import HOUR
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import salary
from sources.posting import Posting
from sources.service import Service

# The closing paragraph against spam has a tag that is the caller's IP address in base64.
_PARAGRAPH = re.compile(r"(?:<br ?/?>){0,2}Please mention the word [^<]{0,80} tag R[^<]*")
_TAG = re.compile(r"#?\bR([A-Za-z0-9+/]{4,64})=*")  # in case the paragraph is reworded
_MOJIBAKE = re.compile("[Â-ô][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")


def page(document: Document) -> Page:
    return Page([item for item in read_json(document.body).jobs() if not item.has("legal")])


def posting(item: Item, document: Document) -> Posting:
    return Posting(
        id=item["id"],
        title=_mend(item["position"]),
        url=item["url"] + (item["id"] if item["url"].endswith("/remote-jobs/") else ""),
        company=_mend(item["company"]),
        location=_mend(item["location"]),
        description=_mend(_without_our_address(item["description"])),
        published_at=item.time("date") or item.time("epoch"),
        workplace="remote",
        salary=salary(item["salary_min"], item["salary_max"], "USD", "year"),
        tags=item.texts("tags"),
    )


def _without_our_address(description: str) -> str:
    description = _PARAGRAPH.sub("", description)
    return _TAG.sub(lambda tag: "" if _is_address(tag[1]) else tag[0], description)


def _is_address(base64: str) -> bool:
    try:
        return is_ip(b64decode(f"{base64}==").decode())
    except ValueError:
        return False


def _mend(text: str) -> str:
    """Much of its text is UTF-8 that was read as Latin-1."""
    if not _MOJIBAKE.search(text):
        return text
    try:
        # Incrementally, which drops the half of a character that ends a title cut short.
        return codecs.getincrementaldecoder("utf-8")().decode(text.encode("latin-1"))
    except UnicodeError:  # only partly so, which takes ftfy's much slower search
        import ftfy

        return ftfy.fix_encoding(text)


ADAPTER = Adapter(
    service=Service(every=HOUR, label="Remote OK", homepage="https://remoteok.com", gap=2),
    address="https://remoteok.com/api",
    page=page,
    posting=posting,
    sites={r"remoteok\.(?:com|io)": ""},
    telltale='"legal"',
)
