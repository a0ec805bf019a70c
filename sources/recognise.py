"""Which source an address, a reply or a careers page points to. No I/O."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from lxml import etree

from sources.adapter import Adapter, Document
from sources.adapters import ADAPTERS
from sources.addresses import is_ip, origin, resolve
from sources.formats.documents import looks_like_json
from sources.listing import SourceError
from sources.settings import RESERVED_NAME, Source

MAX_PAGE = 5_000_000  # bytes of a web page that are searched

_NOT_BOARDS = "www|apply|api|app|assets|blog|cdn|docs|help|jobs|resources|scripts|static|support"
_PARTS = {
    "{board}": r"(?P<board>\w[\w.%-]{0,99})",
    "{subdomain}": rf"(?!(?:{_NOT_BOARDS})\.)(?P<board>[a-z0-9][a-z0-9-]{{0,62}})",
    "{rest}": r"(?P<rest>[^#\s]*)",
}
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_FEED_LINK = re.compile(
    r"(?:\.rss|\.atom|\b(?:rss|atom|feed|jobs)\.xml|feed\.json|/feed|/rss)/?(?:\?|$)"
)
_ABOUT_JOBS = re.compile(r"job|career|vacanc|position|opening|stellen|karriere|emploi", re.I)
_COMMON_LABELS = ("www", "jobs", "careers", "career", "feeds", "feed", "rss", "api")


def from_address(url: str) -> Source | None:
    """The source that an address of a known service belongs to."""
    parts = urlsplit(url)
    text = f"{parts.hostname}{parts.path}" + (f"?{parts.query}" if parts.query else "")
    for type_, pattern, template in _sites():
        if found := pattern.match(text):
            source = _source_from(type_, found, template)
            if parts.query and parts.path == urlsplit(source.address).path != "/":
                # The API's own address, with parameters that someone chose.
                exact = "" if url == source.address and not source.url else url
                return Source(name=source.name, type=type_, board=source.board, url=exact)
            return source
    return None


def from_reply(document: Document, url: str) -> Source:
    """The source at `url`, with the type that its reply has the shape of."""
    for type_, adapter in ADAPTERS.items():
        telltale = adapter.telltale.encode()
        if telltale and telltale in document.body and _reads(adapter, document):
            return _source_at(url, type_)
    is_api = looks_like_json(document.body) and b"jsonfeed.org" not in document.body
    return _source_at(url, "json" if is_api else "feed")


def from_page(document: Document) -> list[Source]:
    """What a web page embeds, links to or is built with, the likeliest first."""
    text = document.body[:MAX_PAGE].decode(errors="replace")
    for escaped, plain in (("\\/", "/"), ("\\u002F", "/"), ("\\u0026", "&"), ("&amp;", "&")):
        text = text.replace(escaped, plain)
    boards = Counter(
        _source_from(type_, found, template)
        for type_, pattern, template in _sites()
        if ADAPTERS[type_].service.direct and type_ in text
        for found in pattern.finditer(text)
    )
    built_with = [
        _source_at(resolve(document.url, path), type_)
        for type_, adapter in ADAPTERS.items()
        for mark, path in adapter.marks.items()
        if mark in text
    ]
    feeds = [_source_at(url, "feed") for url in _feeds(document)]
    linked = [board for board, _ in boards.most_common()]
    # A job site links to many employers, so what the site itself is built with comes first.
    return list(dict.fromkeys(built_with + linked + feeds))


def careers_link(document: Document) -> str:
    """Where a home page sends those who look for a job."""
    for element, url in _links(document):
        about = f"{''.join(element.itertext())[:100]} {element.get('href')}"
        if element.tag == "a" and _ABOUT_JOBS.search(about) and url != document.url:
            return url
    return ""


def board_key(source: Source) -> object:
    """Equal for two sources that list the same board."""
    parts = urlsplit(source.address)
    where = (origin(source.address) or ("", "", 0))[1].removeprefix("www."), parts.port
    if source.service.direct and not is_ip(where[0]):
        return where, parts.path.rstrip("/").lower()
    return where, parts.path.rstrip("/"), parts.query


@functools.cache
def _sites() -> list[tuple[str, re.Pattern[str], str]]:
    sites = []
    for type_, adapter in ADAPTERS.items():
        for pattern, template in adapter.sites.items():
            for name, part in _PARTS.items():
                pattern = pattern.replace(name, part)
            whole = rf"(?<![\w.-])(?:www\.)??{pattern}(?![\w-]|\.(?!rss)\w)"
            sites.append((type_, re.compile(whole, re.IGNORECASE | re.ASCII), template))
    return sites


def _source_from(type_: str, found: re.Match[str], template: str) -> Source:
    parts = found.groupdict()
    board = unquote(parts.get("board", "")).rstrip(".").replace("/", "-")
    return Source(
        name=_as_name(board or type_), type=type_, board=board, url=template.format(**parts)
    )


def _source_at(url: str, type_: str) -> Source:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if is_ip(host) or "." not in host:
        name = parts.path.strip("/").rpartition("/")[2].partition(".")[0]
    else:
        name = next((label for label in host.split(".")[:-1] if label not in _COMMON_LABELS), host)
    return Source(name=_as_name(name), type=type_, url=url)


def _as_name(text: str) -> str:
    name = re.sub(r"[^a-z0-9._]+", "-", text.lower()).strip("-._")[:60]
    return name if name and name != RESERVED_NAME else "board"


def _reads(adapter: Adapter, document: Document) -> bool:
    try:
        page = adapter.page(document)
    except SourceError:
        return False
    postings = (adapter.posting(item, document) for item in page.items[:20])
    return not page.items or any(p and p.id and p.title and p.url for p in postings)


def _feeds(document: Document) -> list[str]:
    """Feeds about jobs first; then those that the page declares; then those it links to."""
    ranks: dict[str, tuple[bool, bool]] = {}
    for element, url in _links(document):
        is_declared = element.get("type", "").lower().startswith(_FEED_TYPES)
        about = f"{element.get('title', '')} {element.text or ''} {element.get('href')}"
        if (is_declared or _FEED_LINK.search(url)) and "comments" not in about.lower():
            ranks.setdefault(url, (not _ABOUT_JOBS.search(about), not is_declared))
    return sorted(ranks, key=ranks.__getitem__)


def _links(document: Document) -> Iterator[tuple[etree._Element, str]]:
    root = etree.fromstring(document.body[:MAX_PAGE], etree.HTMLParser())
    if root is None:
        return
    base = next((tag.get("href", "") for tag in root.iter("base")), "")
    for element in root.iter("link", "a"):
        href = element.get("href", "").strip()
        url = resolve(resolve(document.url, base), href).partition("#")[0].strip()
        if href and origin(url):
            yield element, url
