"""Writing the site. Whatever a page links to is written before it, and the front page last."""

import time
from pathlib import Path
from typing import Any

import msgspec

from aggregator.job import Job
from aggregator.store.jobs import newest_jobs
from web import display, feeds, pages
from web.backend import Backend
from web.export.folder import Folder, open_folder
from web.export.links import ExportLinks, list_path
from web.export.search_data import search_data
from web.responses import PAGE_POLICY
from web.settings import WebSettings
from web.templating import make_templates, static_files


async def export(settings: WebSettings, backend: Backend, folder: Path) -> int:
    """Write the site to `folder`, and return how many jobs it has."""
    with open_folder(folder) as output:
        return await _Export(settings, backend, output).write()


class _Export:
    def __init__(self, settings: WebSettings, backend: Backend, folder: Folder) -> None:
        self._settings = settings
        self._backend = backend
        self._folder = folder
        self._links = ExportLinks("./")
        self._public = (
            ExportLinks(settings.base_url.rstrip("/") + "/") if settings.base_url else None
        )
        self._static = static_files(settings)
        self._static.pop("readers.css", None)  # an export has no accounts
        self._templates = make_templates(settings, backend.service_of, self._links, self._static)

    async def write(self) -> int:
        self._folder.claim(list_path(1))
        status = await self._backend.status()
        for name, content in self._static.items():
            self._folder.write(f"static/{name}", content)
        jobs = await self._write_job_pages()
        today = display.moment(time.time()).date()
        self._page(self._links.status_path, "status.html", **pages.status_context(status, today))
        self._write_feeds(jobs[: self._settings.page_size])
        searchable = search_data(jobs, self._templates, self._backend.service_of)
        self._folder.write("search.json", msgspec.json.encode(searchable))
        self._write_lists(jobs)
        if self._public:
            self._write_sitemaps(self._public, jobs)
        self._folder.sweep()
        return len(jobs)

    async def _write_job_pages(self) -> list[Job]:
        """Returns the jobs. Only those that go in the feeds keep their descriptions."""
        jobs: list[Job] = []
        async for job in newest_jobs(self._backend.store):
            context = pages.job_context(job, self._backend.service_of)
            self._page(
                ExportLinks("").job(job.ref), "job.html", links=ExportLinks("../../"), **context
            )
            if len(jobs) >= self._settings.page_size:
                job.description = ""
            jobs.append(job)
        return jobs

    def _write_feeds(self, jobs: list[Job]) -> None:
        feed = feeds.Feed(self._settings, self._backend.service_of, self._public or self._links)
        self._folder.write(self._links.rss_path, feed.rss(jobs))
        self._folder.write("feed.json", feed.json(jobs))

    def _write_lists(self, jobs: list[Job]) -> None:
        parts = _split(jobs, self._settings.page_size)
        for number, part in reversed(list(enumerate(parts, 1))):
            self._page(
                list_path(number),
                "list.html",
                q="",
                rows=pages.rows(self._templates, part),
                total=len(jobs),
                older=number < len(parts) and list_path(number + 1),
                is_first=number == 1,
            )

    def _write_sitemaps(self, public: ExportLinks, jobs: list[Job]) -> None:
        parts = _split([public.root, *(public.job(job.ref) for job in jobs)], feeds.SITEMAP_SIZE)
        if len(parts) == 1:
            self._folder.write("sitemap.xml", feeds.sitemap(parts[0]))
            return
        names = [f"sitemap-{number}.xml" for number in range(1, len(parts) + 1)]
        for name, part in zip(names, parts, strict=True):
            self._folder.write(name, feeds.sitemap(part))
        self._folder.write("sitemap.xml", feeds.sitemap_index(map(public.to, names)))

    def _page(self, path: str, template: str, **context: Any) -> None:
        context |= {"public": self._public, "policy": PAGE_POLICY}
        self._folder.write(path, pages.render(self._templates, template, **context))


def _split(items: list[Any], size: int) -> list[list[Any]]:
    """An empty board still has a first page."""
    return [items[start : start + size] for start in range(0, len(items) or 1, size)]
