"""Feeds that are not well-formed, or not in the encoding they declare.

They are mended and then read like any other. feedparser's lenient parser would give other ids
("&amp;" stays, "&copy=1" becomes "©=1"), and a feed that broke for a day would repeat its jobs.
"""

import re

from feedparser.encodings import convert_to_utf8
from lxml import etree

from sources.adapter import Document, Page
from sources.formats.documents import is_web_page, refuse_too_many, unreadable
from sources.formats.xml_feeds import read_xml_feed
from sources.listing import SourceError

_START = re.compile(rb"<(?:\w+:)?(?:rss|feed|RDF)[\s>]")
_END = re.compile(rb"</(?:\w+:)?(?:rss|channel|feed|RDF)\s*>")
_ITEM_START = re.compile(rb"<(?:item|entry)[\s>]")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_CDATA = re.compile(rb"(<!\[CDATA\[(?>.*?(?=<!\[CDATA\[|\]\]>))\]\]>)", re.DOTALL)
# HTML's own entities are left as text here, and decoded with the rest of a field.
_BARE_AMPERSAND = re.compile(rb"&(?!#[0-9]{1,7};|#x[0-9A-Fa-f]{1,6};)")
_BARE_BRACKET = re.compile(rb"<(?![A-Za-z/!?])")
# After its first error libxml2 silently drops named entities, but it keeps numbered ones.
_NUMBERED = {b"&amp;": b"&#38;", b"&lt;": b"&#60;", b"&gt;": b"&#62;"}
_NUMBERED |= {b"&quot;": b"&#34;", b"&apos;": b"&#39;"}
_TEXT_ELEMENT = re.compile(
    rb"(<(title|description|summary|content|content:encoded)(?:\s[^<>]*)?(?<!/)>)"
    rb"(?>(.*?)(?=</?(?:\2|item|entry)[\s>]))(</\2>)",
    re.DOTALL,
)


def read_broken_feed(document: Document) -> Page:
    refuse_too_many(document.body, b"<", b"&")
    headers = {"content-type": document.content_type or "application/xml"}
    body = convert_to_utf8(headers, _without_half_letters(document.body), {})
    start, is_whole = _START.search(body), bool(_END.search(body))
    # Of a feed cut short, the last item may have lost half its link or id.
    end = len(body) if is_whole else max(body.rfind(b"</item>"), body.rfind(b"</entry>"))
    if not start or end < 0 or is_web_page(body):
        raise SourceError(unreadable(document.body, "an RSS, Atom or JSON feed"))
    mended = _mend(body[start.start() : end])
    parser = etree.XMLParser(recover=True, remove_comments=True, remove_pis=True)
    page = read_xml_feed(etree.fromstring(mended, parser), document)
    page.cut_short = not is_whole or len(page.items) < len(_ITEM_START.findall(mended))
    return page


def _without_half_letters(body: bytes) -> bytes:
    """One excerpt that was cut in mid-letter would garble every title and id in a UTF-8 feed."""
    text = body.decode(errors="ignore")
    whole = text.encode()
    wide_letters = len(text) - len(text.encode("ascii", "ignore"))
    return whole if wide_letters >= len(body) - len(whole) else body


def _mend(xml: bytes) -> bytes:
    pieces = _CDATA.split(xml.translate(None, _CONTROLS))
    pieces[::2] = map(_escape_strays, pieces[::2])
    return _TEXT_ELEMENT.sub(_escape_raw_html, b"".join(pieces))


def _escape_strays(xml: bytes) -> bytes:
    for named, numbered in _NUMBERED.items():
        xml = xml.replace(named, numbered)
    return _BARE_BRACKET.sub(b"&#60;", _BARE_AMPERSAND.sub(b"&#38;", xml))


def _escape_raw_html(element: re.Match[bytes]) -> bytes:
    """An unclosed <br> would swallow the elements that follow it."""
    opening, _, content, closing = element.groups()
    if b"<![CDATA[" in content:
        return element[0]
    return opening + content.replace(b"<", b"&#60;") + closing
