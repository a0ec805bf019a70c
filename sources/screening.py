"""The checks that every posting passes, whatever its source."""

import re
from hashlib import sha256
from urllib.parse import quote

from sources.addresses import resolve, without_secrets
from sources.formats.markup import decode_entities
from sources.formats.values import unescape_markup, workplace
from sources.posting import Posting

MAX_ID = 1_000
MAX_URL = 4_000
MAX_TITLE = 500
MAX_NAME = 200
MAX_LOCATION = 4_000
MAX_DESCRIPTION = 200_000
MAX_TAGS = 50
MAX_COUNTRIES = 300

# Controls, direction marks, invisible spaces and halves of surrogate pairs. The joiners stay,
# since Persian and emoji need them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060"
    "\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_WEB_LINK = re.compile(r"https?://[^/?#\\\s\[\]@:%<>\"]+(?::[0-9]{0,5})?(?:[/?#]|$)", re.IGNORECASE)
_IPV6_LINK = re.compile(r"https?://\[[0-9a-f:]+\](?::[0-9]{1,5})?(?:[/?#]|$)", re.IGNORECASE)
_UNSAFE_IN_LINK = {ord(character): quote(character) for character in ' <>"'}
_ESCAPED_TAG = re.compile(r"&lt;(?:/[a-z][a-z0-9]*|br ?/?)&gt;", re.IGNORECASE)


def one_line(text: str, limit: int) -> str:
    if not text:
        return text
    text = decode_entities(text[: 8 * limit])
    if not text.isprintable():
        text = _UNSEEN.sub("", text)
    elif "  " not in text:
        return text.strip()[:limit].rstrip()
    return " ".join(text.split())[:limit].rstrip()


def clean_id(text: str) -> str:
    """Ids that differ stay different, however odd or long."""
    if len(text) > MAX_ID or not text.isprintable():
        return sha256(text.encode(errors="surrogatepass")).hexdigest()
    return text


def clean_link(link: str, base: str) -> str:
    """An absolute http(s) address, or ""."""
    if not link.isprintable():
        link = "".join(filter(str.isprintable, link))
    if link and "://" not in link:
        is_bare_host = link.startswith("www.")
        link = f"https://{link}" if is_bare_host else resolve(without_secrets(base), link)
    link = link.replace("&amp;", "&")
    if " " in link or "<" in link or ">" in link or '"' in link:
        link = link.translate(_UNSAFE_IN_LINK)
    is_usable = len(link) <= MAX_URL and (_WEB_LINK.match(link) or _IPV6_LINK.match(link))
    return link if is_usable else ""


def clean_description(html: str) -> str:
    html = html[:MAX_DESCRIPTION].replace("\0", "")
    if "<" not in html and _ESCAPED_TAG.search(html):
        html = unescape_markup(html)
    if not html.isascii():
        try:
            html.encode("utf-16")  # the quickest way to find half a surrogate pair
        except UnicodeEncodeError:
            return html.encode(errors="ignore").decode()
    return html


def split_title(posting: Posting, pattern: re.Pattern[str]) -> None:
    """Move what a title pattern finds to its own field."""
    if found := pattern.search(one_line(posting.title, MAX_TITLE)):
        parts = {name: text.strip() for name, text in found.groupdict("").items()}
        posting.title = parts.get("title") or parts.get("role") or posting.title
        posting.company = parts.get("company") or posting.company
        posting.location = parts.get("location") or parts.get("place") or posting.location
        posting.salary_text = parts.get("salary") or posting.salary_text
        posting.workplace = workplace(parts.get("workplace", "")) or posting.workplace


def screen(posting: Posting, base: str, default_company: str) -> bool:
    """Tidy a posting in place, and say whether it has all that a job needs."""
    posting.id = clean_id(posting.id)
    posting.title = one_line(posting.title, MAX_TITLE)
    posting.url = clean_link(posting.url, base)
    posting.company = one_line(posting.company, MAX_NAME) or one_line(default_company, MAX_NAME)
    if "@" in posting.title:
        posting.title = posting.title.removesuffix(f" @{posting.company}")
    posting.location = one_line(posting.location, MAX_LOCATION)
    posting.description = clean_description(posting.description)
    posting.salary_text = one_line(posting.salary_text, MAX_TITLE)
    posting.employment = one_line(posting.employment, MAX_NAME)
    posting.tags = _names(posting.tags[:MAX_TAGS])
    posting.countries = _names(posting.countries[:MAX_COUNTRIES])
    return bool(posting.id and posting.title and posting.url)


def _names(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        return names
    return tuple(dict.fromkeys(filter(None, (one_line(name, MAX_NAME) for name in names))))
