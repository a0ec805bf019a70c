"""What each address answers."""

import asyncio
import re
import time
from contextlib import suppress
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup
from starlette.requests import Request

from aggregator.query import Query, QueryError, parse
from aggregator.query.tree import EVERYTHING
from aggregator.store import StoreError
from aggregator.store.jobs import count_jobs, is_closed, open_jobs
from web import display, feeds, pages
from web.backend import Backend
from web.board import Board
from web.links import Links, ref_at
from web.paging import BadRequest, Cursor, Page, read_cursors, read_page
from web.responses import HTML, JSON, TEXT, XML, Prepared
from web.search.index import Counts
from web.search.limits import check_cost
from web.settings import WebSettings

MAX_LIMIT = 1000

_PATIENCE = 3  # seconds to wait for the store, or for the index before showing part of it
_LONGEST_SEARCH = 10  # seconds, queueing included; it keeps the queue short under a flood


class Views:
    def __init__(
        self, settings: WebSettings, backend: Backend, board: Board, templates: jinja2.Environment
    ) -> None:
        self._settings = settings
        self._backend = backend
        self._store = backend.store
        self._board = board
        self._templates = templates
        self._links = Links(settings.root)

    async def list_page(self, request: Request) -> Prepared:
        q = request.query_params.get("q", "").strip()
        try:
            query, after = _query(request), _cursor(request)
        except (QueryError, BadRequest) as mistake:
            return self._html(request, "list.html", q=q, mistake=mistake)
        await self._loaded()
        if query == EVERYTHING:
            page = await self._whole_board(self._settings.page_size, after)
            rows, counts = pages.rows(self._templates, page.jobs), self._board.index.all_counts
        else:
            page, rows, counts = await self._search(query, after)
        return self._html(
            request,
            "list.html",
            q=q,
            rows=rows,
            total=page.total,
            older=page.next and self._links.search(q, page.next),
            is_first=not after,
            wider=None if page.total else await self._wider(query),
            indexing=not self._board.indexed.is_set(),
            **pages.filter_context(query, counts, self._backend.service_of),
        )

    async def job_page(self, request: Request) -> Prepared:
        ref = ref_at(request.path_params["source"], request.path_params["id"])
        jobs = [job for job in self._board.front.jobs if job.ref == ref]
        async with asyncio.timeout(_PATIENCE):
            if not (jobs := jobs or await open_jobs(self._store, [ref])):
                return self.problem(request, 410 if await is_closed(self._store, ref) else 404)
        return self._html(
            request, "job.html", **pages.job_context(jobs[0], self._backend.service_of)
        )

    async def status_page(self, request: Request) -> Prepared:
        status = await asyncio.wait_for(self._backend.status(), _PATIENCE)
        today = display.moment(time.time()).date()
        return self._html(request, "status.html", **pages.status_context(status, today))

    async def rss(self, request: Request) -> Prepared:
        page = await self._full_jobs(_query(request), self._settings.page_size)
        return Prepared(self._feed(request).rss(page.jobs), "application/rss+xml; charset=utf-8")

    async def json_feed(self, request: Request) -> Prepared:
        page = await self._full_jobs(_query(request), self._settings.page_size)
        return Prepared(self._feed(request).json(page.jobs), "application/feed+json")

    async def api(self, request: Request) -> Prepared:
        limit = request.query_params.get("limit") or str(self._settings.page_size)
        if not re.fullmatch("[0-9]{1,4}", limit) or not 1 <= int(limit) <= MAX_LIMIT:
            raise BadRequest(f"limit must be a whole number from 1 to {MAX_LIMIT}")
        page = await self._full_jobs(_query(request), int(limit), _cursor(request))
        q = request.query_params.get("q")
        following = page.next and self._links.to("api/jobs", q=q, limit=limit, cursor=page.next)
        answer = {"jobs": page.jobs, "next": following, "total": page.total}
        return Prepared(msgspec.json.encode(answer), JSON)

    async def sitemap(self, request: Request) -> Prepared:
        links, size = self._public_links(request), feeds.SITEMAP_SIZE
        part = request.path_params.get("part")
        async with asyncio.timeout(_PATIENCE):
            starts = range(0, await count_jobs(self._store), size)
            parts = {str(number): start for number, start in enumerate(starts, 1)}
            if part is None and len(parts) > 1:
                sitemaps = (links.to(f"sitemap-{part}.xml") for part in parts)
                return Prepared(feeds.sitemap_index(sitemaps), XML)
            if part is not None and part not in parts:
                return self.problem(request, 404)
            places = await read_cursors(self._store, parts[part] if part else 0, size)
        return Prepared(feeds.sitemap([links.root, *(links.job(ref) for _, ref in places)]), XML)

    async def robots(self, request: Request) -> Prepared:
        # Filters combine without end, and a crawler would try them all.
        sitemap = self._public_links(request).to("sitemap.xml")
        rules = f"User-agent: *\nDisallow: {self._links.root}?\nSitemap: {sitemap}\n"
        return Prepared(rules.encode(), TEXT)

    async def health(self, request: Request) -> Prepared:
        await asyncio.wait_for(count_jobs(self._store), _PATIENCE)
        return Prepared(b"ok\n", TEXT, caching="no-store")

    async def metrics(self, request: Request) -> Prepared:
        text = await asyncio.wait_for(self._backend.metrics(), _PATIENCE)
        return Prepared(text, "text/plain; version=0.0.4; charset=utf-8", caching="no-store")

    def problem(self, request: Request, status: int) -> Prepared:
        return self._html(request, "problem.html", status, code=status)

    async def _loaded(self) -> None:
        if not self._board.loaded.is_set():
            await asyncio.wait_for(self._board.loaded.wait(), _PATIENCE)

    async def _whole_board(self, size: int, after: Cursor | None) -> Page:
        if size == self._settings.page_size and not after:
            return self._board.front
        return await asyncio.wait_for(read_page(self._store, size, after), _PATIENCE)

    async def _search(self, query: Query, after: Cursor | None) -> tuple[Page, Markup, Counts]:
        """The rows are rendered while the filters are still being counted."""
        if not self._board.indexed.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._board.indexed.wait(), _PATIENCE)
        index, now = self._board.index, time.time()
        finding = index.page(query, now, self._settings.page_size, after)
        counting = index.counts(query, now)
        try:
            async with asyncio.timeout(_LONGEST_SEARCH):
                page = await finding
                return page, pages.rows(self._templates, page.jobs), await counting
        finally:
            counting.cancel()

    async def _wider(self, query: Query) -> Query | None:
        """The query with its last word unfinished, if that finds anything."""
        if not (wider := pages.widened(query)):
            return None
        async with asyncio.timeout(_LONGEST_SEARCH):
            return wider if (await self._board.index.page(wider, time.time(), 1)).total else None

    async def _full_jobs(self, query: Query, size: int, after: Cursor | None = None) -> Page:
        """A program can't tell that an answer is partial, so it waits for the whole index."""
        await self._loaded()
        if query == EVERYTHING:
            return await self._whole_board(size, after)
        while not self._board.indexed.is_set():
            if self._board.outage.ongoing:
                raise StoreError("the index is incomplete")
            await asyncio.sleep(0.1)
        async with asyncio.timeout(_LONGEST_SEARCH):
            page = await self._board.index.page(query, time.time(), size, after)
        refs = [job.ref for job in page.jobs]
        return page._replace(jobs=await asyncio.wait_for(open_jobs(self._store, refs), _PATIENCE))

    def _feed(self, request: Request) -> feeds.Feed:
        links = self._public_links(request)
        return feeds.Feed(self._settings, self._backend.service_of, links, str(_query(request)))

    def _public_links(self, request: Request) -> Links:
        return Links((self._settings.base_url or str(request.base_url)).rstrip("/") + "/")

    def _html(self, request: Request, name: str, status: int = 200, /, **context: Any) -> Prepared:
        viewer = request.scope.get("viewer")
        public = self._public_links(request)
        body = pages.render(self._templates, name, viewer=viewer, public=public, **context)
        caching = "private, no-store" if viewer else "no-cache"
        return Prepared(body, HTML, status=status, caching=caching)


def _query(request: Request) -> Query:
    query = parse(request.query_params.get("q", "").strip())
    check_cost(query)
    return query


def _cursor(request: Request) -> Cursor | None:
    text = request.query_params.get("cursor")
    return Cursor.parse(text) if text else None
