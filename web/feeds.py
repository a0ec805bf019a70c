"""What programs read: RSS, JSON Feed and the sitemap."""

from collections.abc import Iterable
from email.utils import format_datetime
from typing import Any
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

import msgspec

from aggregator.job import Job
from aggregator.normalize.salary import format_salary
from web import display
from web.links import Links
from web.settings import WebSettings

SITEMAP_SIZE = 10_000

_XML = '<?xml version="1.0" encoding="utf-8"?>\n'
_SITEMAPS = "http://www.sitemaps.org/schemas/sitemap/0.9"
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))


def encode(markup: str) -> bytes:
    """Without the characters that XML forbids and HTML has no use for."""
    return markup.replace("\ufffe", "").replace("\uffff", "").encode().translate(None, _CONTROLS)


class Feed:
    """One search. `links` must be absolute if the site's address is known."""

    def __init__(
        self, settings: WebSettings, service_of: display.ServiceOf, links: Links, q: str = ""
    ) -> None:
        self._title = f"{settings.title}: {q}" if q else settings.title
        self._tagline = settings.tagline
        self._service_of = service_of
        self._links = links
        self._q = q

    def rss(self, jobs: list[Job]) -> bytes:
        return encode(
            f'{_XML}<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"'
            ' xmlns:job="urn:jobwire"><channel>'
            + _element("title", self._title)
            + _element("link", self._links.search(self._q))
            + _element("description", self._tagline or self._title)
            + f'<atom:link rel="self" href={quoteattr(self._links.rss(self._q))}/>\n'
            + "".join(map(self._rss_item, jobs))
            + "</channel></rss>\n"
        )

    def json(self, jobs: list[Job]) -> bytes:
        return msgspec.json.encode(
            {
                "version": "https://jsonfeed.org/version/1.1",
                "title": self._title,
                "description": self._tagline,
                "home_page_url": self._links.search(self._q),
                "feed_url": self._links.json_feed(self._q),
                "items": [self._json_item(job) for job in jobs],
            }
        )

    def _rss_item(self, job: Job) -> str:
        return (
            "<item>"
            + _element("title", display.headline(job))
            + _element("link", self._link(job))
            + f'<guid isPermaLink="false">{_feed_id(job)}</guid>'
            + _element("pubDate", format_datetime(display.moment(job.created_at), usegmt=True))
            + _element("job:company", job.company)
            + _element("job:location", job.location)
            + _element("job:salary", format_salary(job.salary) if job.salary else "")
            + "".join(_element("category", tag) for tag in job.tags)
            + _element("description", content(job, self._service_of))
            + "</item>\n"
        )

    def _json_item(self, job: Job) -> dict[str, Any]:
        return {
            "id": _feed_id(job),
            "url": self._link(job),
            "title": display.headline(job),
            "content_html": content(job, self._service_of),
            "date_published": display.iso(job.created_at),
            "authors": [{"name": job.company}] if job.company else [],
            "tags": job.tags,
        }

    def _link(self, job: Job) -> str:
        return job.url if display.web_url(job.url) == job.url else self._links.job(job.ref)


def content(job: Job, service_of: display.ServiceOf) -> str:
    """The HTML of a job's entry in a feed."""
    pay = f"<p><b>{escape(format_salary(job.salary))}</b></p>" if job.salary else ""
    sources = ", ".join(
        f"<a href={quoteattr(url)}>{escape(label)}</a>"
        for label, url in display.credits(job, service_of)
    )
    return f"{pay}{display.description(job)}<p>Via {sources}</p>"


def sitemap(pages: Iterable[str]) -> bytes:
    entries = "".join(f"<url>{_element('loc', url)}</url>\n" for url in pages)
    return encode(f'{_XML}<urlset xmlns="{_SITEMAPS}">\n{entries}</urlset>\n')


def sitemap_index(sitemaps: Iterable[str]) -> bytes:
    entries = "".join(f"<sitemap>{_element('loc', url)}</sitemap>\n" for url in sitemaps)
    return encode(f'{_XML}<sitemapindex xmlns="{_SITEMAPS}">\n{entries}</sitemapindex>\n')


def _feed_id(job: Job) -> str:
    """The same on every address that the site is reached by, and through every edit."""
    return f"urn:jobwire:{quote(job.ref, safe=':')}"


def _element(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>" if text else ""
