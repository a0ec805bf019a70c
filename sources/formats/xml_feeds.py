"""RSS 0.9 to 2 and Atom, from a parsed tree."""

from copy import deepcopy
from functools import lru_cache
from html import escape
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from sources.adapter import Document, Page
from sources.addresses import resolve
from sources.formats.documents import (
    element_value,
    job_elements,
    local_name,
    local_part,
    unreadable,
)
from sources.formats.item import Item
from sources.formats.markup import without_tags
from sources.formats.values import text_as_html
from sources.listing import SourceError

_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_MEDIA = ("{http://search.yahoo.com/mrss", "{http://www.itunes.com/")  # reuse the usual names
_BODIES = ("encoded", "content", "description", "summary")  # the fullest first
_SPECIAL = frozenset(["", "title", "link", "location", "category", "subject", *_BODIES])
_DATES = ("pubDate", "pubdate", "published", "date", "issued", "updated", "modified")


def read_xml_feed(root: Element, document: Document) -> Page:
    is_atom = local_name(root) == "feed"
    channel = root if is_atom else root.find("{*}channel")
    if channel is None:
        raise SourceError(unreadable(document.body, "an RSS, Atom or JSON feed"))
    title = channel.findtext("{*}title", "")
    entries = job_elements(channel, "entry", "item") + job_elements(root, "item")
    items = [_item(entry, title, is_atom) for entry in dict.fromkeys(entries)]
    following = channel.find("{*}link[@rel='next']")
    return Page(items, next_url="" if following is None else following.get("href", ""))


def _item(entry: Element, channel: str, is_atom: bool) -> Item:
    categories: list[str | None] = []
    places: list[str] = []
    values: dict[str, Any] = {}
    for child in entry:
        name = _name(str(child.tag))
        if name not in _SPECIAL:
            if not values.get(name):
                values[name] = element_value(child) if len(child) else child.text
        elif name == "location":
            places.append(_place(child))
        elif name in ("category", "subject"):
            categories.append(child.text or child.get("label") or child.get("term"))
        elif name == "link":
            values[name] = values.get(name) or _link(child)
        # The feed's own <title> or <description> outranks an extension's, such as <job:title>.
        elif name and not (values.get(name) and child.prefix):
            text = _title(child) if name == "title" else _html(child, is_atom)
            values[name] = text or values.get(name)
    item = Item(values)
    values["guid"] = item.first("guid", "id") or entry.get(_RDF_ABOUT, "")
    values["description"] = item.first(*_BODIES)
    values["pubDate"] = item.first(*_DATES)
    values["category"] = categories
    values["location"] = places
    values["channel"] = channel
    return item


@lru_cache(maxsize=256)
def _name(tag: str) -> str:
    return "" if tag.startswith(_MEDIA) else local_part(tag)


def _place(element: Element) -> str:
    if not len(element):
        return element.text or ""
    return ", ".join(filter(None, map(str.strip, element.itertext())))


def _link(element: Element) -> str:
    href = element.get("href")
    if href is None:
        return (element.text or "").strip()
    if element.get("rel", "alternate") != "alternate":
        return ""
    return resolve(element.base, href) if element.base else href


def _title(element: Element) -> str:
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return without_tags(text) if element.get("type") in ("html", "text/html") else text


def _html(element: Element, is_atom: bool) -> str:
    if len(element):  # XHTML, or HTML that nobody escaped
        element = deepcopy(element)  # apart from the feed, and so from its namespaces
        for descendant in element.iter():
            descendant.tag = local_name(descendant)
        etree.cleanup_namespaces(element)
        children = (etree.tostring(child, encoding="unicode", method="html") for child in element)
        return escape(element.text or "", quote=False) + "".join(children)
    text = element.text or ""
    # Many Atom feeds put HTML where they promise plain text.
    is_plain = is_atom and element.get("type", "text") in ("text", "text/plain")
    return text_as_html(text) if is_plain and "</" not in text else text
