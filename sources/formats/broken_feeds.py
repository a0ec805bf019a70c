"""Feeds that are not well-formed, or not in the encoding they declare, by feedparser."""

import io
import re
from typing import Any

import feedparser

from sources.adapter import Document, Page
from sources.formats.documents import is_web_page, unreadable
from sources.formats.item import Item
from sources.listing import SourceError

MAX_BYTES = 8_000_000  # feedparser is slow

_END = re.compile(rb"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*>", re.IGNORECASE)


def read_broken_feed(document: Document) -> Page:
    body = document.body
    not_a_feed = SourceError(unreadable(body, "an RSS, Atom or JSON feed"))
    if is_web_page(body):
        raise not_a_feed
    if len(body) > MAX_BYTES:
        raise SourceError(f"the reply is not valid XML, and over {MAX_BYTES // 10**6} MB")
    # Given as a stream, since feedparser would open bytes that name a file.
    parsed = feedparser.parse(
        io.BytesIO(body),
        response_headers={"content-type": document.content_type or "application/xml"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    is_whole = bool(_END.search(body.replace(b"\0", b"")))
    if not parsed.get("version") or not (parsed.entries or is_whole):
        raise not_a_feed
    items = [_item(entry, parsed.feed.get("title", "")) for entry in parsed.entries]
    following = (link["href"] for link in Item(parsed.feed).each("links") if link["rel"] == "next")
    return Page(
        items if is_whole else items[:-1],  # the last may have lost half its link or id
        next_url=next(following, ""),
        cut_short=not is_whole,
    )


def _item(entry: Any, channel: str) -> Item:
    values = dict(entry)
    # feedparser writes job_listing:company as job_listing_company.
    for name in ("company", "location", "salary", "job_type", "expires_at"):
        prefixed = (value for key, value in entry.items() if key.endswith(f"_{name}"))
        values.setdefault(name, next(prefixed, ""))
    item = Item(values)
    contents = [content["value"] for content in item.each("content")]
    return item.plus(
        {
            "guid": item["id"],
            "description": max([*contents, item["summary"]], key=len),
            "pubDate": item.first("published", "updated"),
            "category": [tag.first("label", "term") for tag in item.each("tags")],
            "author": {"name": item["author_detail.name"]},
            "channel": channel,
        }
    )
