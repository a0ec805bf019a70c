"""RSS, Atom and JSON Feed, each read into items with the keys of RSS."""

from sources.adapter import Document, Page
from sources.formats.documents import MalformedXmlError, looks_like_json, read_json, read_xml
from sources.formats.item import Item
from sources.formats.values import text_as_html


def read_feed(document: Document) -> Page:
    """Besides its own elements by local name, an item has `link`, `guid`, `title`, `description`
    (HTML), `pubDate`, `category` (a list) and `channel` (the feed's title)."""
    if looks_like_json(document.body):
        return _json_feed(read_json(document.body))
    try:
        root = read_xml(document.body)
    except MalformedXmlError:
        from sources.formats.broken_feeds import read_broken_feed

        return read_broken_feed(document)
    from sources.formats.xml_feeds import read_xml_feed

    return read_xml_feed(root, document)


def _json_feed(feed: Item) -> Page:
    items = [_json_item(item, feed["title"]) for item in feed.jobs("items")]
    return Page(items, next_url=feed["next_url"])


def _json_item(item: Item, channel: str) -> Item:
    if isinstance(item.value, dict):  # extensions are objects under keys that start with "_"
        for key, extension in list(item.value.items()):
            if key.startswith("_") and isinstance(extension, dict):
                item = Item(extension).plus(item.value)
    return item.plus(
        {
            "guid": item["id"],
            "link": item.first("url", "external_url"),
            "description": item["content_html"]
            or text_as_html(item.first("content_text", "summary")),
            "pubDate": item.first("date_published", "date_modified"),
            "category": item.get("tags"),
            "channel": channel,
        }
    )
