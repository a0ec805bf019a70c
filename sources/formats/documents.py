"""Parsing JSON and XML within limits."""

import json
import re
from itertools import islice
from typing import TYPE_CHECKING, Any

from sources.formats.item import Item
from sources.listing import MAX_JOBS, SourceError, refuse_too_many_jobs

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MAX_PARTS = 2_000_000  # elements or values in one document: each costs about 100 bytes parsed

_PADDING = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # byte-order marks, and the zeros of UTF-16
_WEB_PAGE = re.compile(
    rb"<(?:!doctype\s+html|html|head|body|meta|title|script|iframe|div|form|h1|p|a|link\s+rel)\b",
    re.I,
)
_FEED = re.compile(rb"<(?:\w+:)?(?:rss|feed|rdf|workzag-jobs)[\s>]", re.IGNORECASE)

# As browsers know, text that is said to be this is written with Windows' quotes and dashes.
_LATIN_1 = re.compile(rb"<\?xml[^>]{0,40}ISO-8859-1\b", re.IGNORECASE)


class MalformedXmlError(SourceError):
    pass


def looks_like_json(body: bytes) -> bool:
    return body[:4096].lstrip(_PADDING).startswith((b"{", b"["))


def is_web_page(body: bytes, content_type: str = "") -> bool:
    """The body decides, since many feeds are served as text/html."""
    if looks_like_json(body):
        return False
    if page := _WEB_PAGE.search(body, 0, 4096):
        return not _FEED.search(body, 0, page.start())
    return "html" in content_type and not _FEED.search(body)


def unreadable(body: bytes, expected: str) -> str:
    """Why a body is not what was expected, in plain words."""
    if not body.strip():
        return "the reply is empty"
    if is_web_page(body):
        return f"the reply is a web page, not {expected}; the board may have moved or need a login"
    return f"the reply is not {expected}"


def read_json(body: bytes) -> Item:
    refuse_too_many(body, b"[", b"{", b",")
    try:
        return Item(json.loads(body, strict=False))
    except RecursionError:
        raise SourceError("the reply is nested too deeply") from None
    except UnicodeDecodeError:
        raise SourceError("the reply is not JSON: its text is not UTF-8") from None
    except ValueError:
        raise SourceError(unreadable(body, "valid JSON")) from None


def read_xml(body: bytes) -> "Element":
    from lxml import etree

    refuse_too_many(body, b"<")
    # libxml2 itself caps nesting at 256 and the growth from entities, and loads nothing.
    parser = etree.XMLParser(
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
        encoding="cp1252" if _LATIN_1.match(body) else None,
    )
    try:
        return etree.fromstring(body.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        if b"<!ENTITY" in body.replace(b"\0", b""):
            raise SourceError("the reply declares XML entities that cannot be used") from None
        if "Excessive depth" in str(error):
            raise SourceError("the reply is nested too deeply") from None
        raise MalformedXmlError(unreadable(body, "valid XML")) from None


def job_elements(parent: "Element", *names: str) -> list["Element"]:
    """The children with these local names, counted before any is read."""
    children = parent.iterchildren(*(f"{{*}}{name}" for name in names))
    elements = list(islice(children, MAX_JOBS + 1))
    refuse_too_many_jobs(len(elements))
    return elements


def local_name(element: "Element") -> str:
    return local_part(str(element.tag))


def local_part(tag: str) -> str:
    """Also of a tag whose prefix was never declared."""
    return tag.rpartition("}")[2].rpartition(":")[2]


def element_value(element: "Element") -> Any:
    """Its text, or its children by local name, with a list for a name that repeats."""
    if not len(element):
        return element.text or ""
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(local_name(child), []).append(element_value(child))
    return {name: values if len(values) > 1 else values[0] for name, values in children.items()}


def refuse_too_many(body: bytes, *marks: bytes) -> None:
    if len(body) > MAX_PARTS and sum(map(body.count, marks)) > MAX_PARTS:
        raise SourceError(f"the reply has more than {MAX_PARTS:,} parts")
