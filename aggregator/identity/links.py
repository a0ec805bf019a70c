"""One spelling for all the addresses of a page, and how much that address proves."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from aggregator.identity.systems import is_hiring_system, posting_id
from aggregator.query.words import words
from sources.posting import Posting

_LONGEST_READ = 1000  # a longer address is compared as it stands
_PARTS = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.I | re.DOTALL)
_TRACKING = re.compile(
    r"(?:utm_|mc_|mtm_|pk_|lever-)[^=]*(?:=.*)?"
    r"|(?:gh_src|fbclid|gclid|msclkid|trk|trackingid|_ga|lang|language|locale|hl)(?:=.*)?"
    # With a digit in it, "ref" may well be the job's reference.
    r"|(?:ref|referr?er|src|source|via|campaign)(?:=\D*)?",
    re.I,
)
_ANCHORS = frozenset(["", "top", "apply", "app", "application", "content", "main"])
_CAREERS_WORD = re.compile(
    r"[a-z]{1,2}|(?:career|job|opening|position|role|vacature|emploi|empleo|page)s?"
    r"|vacanc(?:y|ies)|opportunities|apply|application|join|work|working|with|for|our|the|team"
    r"|hiring|about|company|contact|open|current|all|search|list|index|home|html?|php|aspx?|form"
    r"|board|feed|rss|karriere|stellen(?:angebote)?|carrieres?|recrutement|recruit(?:ment|ing)?"
)
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"[/=_-][0-9]+(?:[/?&_-]|$)")  # the usual case, which needs no words


class Reach(IntEnum):
    """What an address points at, from the vaguest up."""

    CAREERS_PAGE = 0
    NAMED_PAGE = 1
    NUMBERED_PAGE = 2
    POSTING = 3


class Link(NamedTuple):
    site: str  # a host, or the hiring system that issued `page`
    page: str
    is_posting_id: bool = False

    def reach(self, company: str) -> Reach:
        if self.is_posting_id:
            return Reach.POSTING
        if self.page.count("/") < 2 and is_hiring_system(self.site):
            return Reach.CAREERS_PAGE
        if _NUMBER.search(self.page):
            return Reach.NUMBERED_PAGE
        telling = [word for word in words(self.page) if not _CAREERS_WORD.fullmatch(word)]
        telling = [word for word in telling if word not in company or word.isdigit()]
        if not telling:
            return Reach.CAREERS_PAGE
        return Reach.NUMBERED_PAGE if _DIGIT.search("".join(telling)) else Reach.NAMED_PAGE


@lru_cache(maxsize=2048)
def read_link(url: str) -> Link:
    parts = _PARTS.match(url.strip())
    if not parts or len(url) > _LONGEST_READ:
        return Link("", url)
    host, path, query, fragment = parts.groups()
    host = host.lower().removesuffix(":443").removesuffix(":80")
    if found := posting_id(host, path, query):
        return Link(found.system, f":{found.id}", is_posting_id=True)
    page = unquote(path).rstrip("/")
    if query and (pairs := [p for p in query.split("&") if p and not _TRACKING.fullmatch(p)]):
        page += "?" + "&".join(sorted(map(unquote, pairs)))
    # Single-page sites name the job after the "#".
    return Link(host, page if fragment.lower() in _ANCHORS else f"{page}#{fragment}")


def canonical_link(url: str) -> str:
    """A key for comparing addresses; not itself an address."""
    link = read_link(url)
    return link.site + link.page


def shared_links(postings: Iterable[Posting]) -> set[str]:
    """The urls, as given, that lead to the same page as another posting's."""
    urls = [posting.url for posting in postings]
    links = list(map(canonical_link, urls))
    counts = Counter(links)
    return {url for url, link in zip(urls, links, strict=True) if counts[link] > 1}
