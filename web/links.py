"""Where things are on the live site."""

import re
from urllib.parse import quote, unquote, urlencode, urlsplit

from sources.addresses import is_plainly_private, origin
from web.settings import WebSettings

# Browsers resolve "." and ".." in a path even when they are escaped, so such ids gain a "~".
_DOTS = re.compile(r"~*\.\.?")
_JOB_PAGE = re.compile(r"/jobs/([^/]+)/(.+?)(?:\.html)?\Z")


class Links:
    """`root` is the front page's path, or its whole address where a link must be absolute."""

    live = True
    status_path = "status"
    rss_path = "rss"

    def __init__(self, root: str = "/") -> None:
        self.root = root

    def search(self, q: object = "", cursor: object = None) -> str:
        return self.to("", q=q, cursor=cursor)

    def rss(self, q: object = "") -> str:
        return self.to(self.rss_path, q=q)

    def json_feed(self, q: object = "") -> str:
        return self.to("feed.json", q=q)

    def status(self) -> str:
        return self.to(self.status_path)

    def job(self, ref: str) -> str:
        source, _, id = ref.partition(":")
        mark = "~" if _DOTS.fullmatch(id) else ""
        return f"{self.root}jobs/{quote(source, safe='')}/{mark}{quote(id, safe='')}"

    def to(self, path: str, **parameters: object) -> str:
        given = {name: str(value) for name, value in parameters.items() if value and str(value)}
        return f"{self.root}{path}?{urlencode(given, safe=':')}" if given else self.root + path


def ref_at(source: str, id: str) -> str:
    """The inverse of `Links.job`, from the decoded parts of the path."""
    return f"{source}:{id.removeprefix('~') if _DOTS.fullmatch(id) else id}"


def ref_of_page(url: str, site: WebSettings) -> str | None:
    """The job whose page this is, if it is one of this site's."""
    if not (where := origin(url)) or not (page := _JOB_PAGE.search(urlsplit(url).path)):
        return None
    _, host, port = where
    is_ours = where == origin(site.base_url) or (port == site.port and is_plainly_private(host))
    return ref_at(*map(unquote, page.groups())) if is_ours else None
