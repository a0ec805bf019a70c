"""The ASGI app: routes, and the cache in front of them."""

import mimetypes
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

import msgspec
from starlette.applications import Starlette
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.requests import Request
from starlette.routing import BaseRoute, Match, Route
from starlette.types import Message, Receive, Scope, Send

from aggregator.query import QueryError
from aggregator.store.errors import STORE_FAILURES
from web.backend import Backend
from web.board import Board
from web.links import Links
from web.paging import BadRequest
from web.responses import JSON, SECURITY_HEADERS, Entry, Prepared, ResponseCache
from web.settings import WebSettings
from web.templating import make_templates, static_files
from web.views import Views

View = Callable[[Request], Awaitable[Prepared]]

_CACHE_BYTES = 16_000_000
_UNAVAILABLE = (*STORE_FAILURES, TimeoutError)


class _AnyText(PathConvertor):
    regex = "(?s:.+)"  # an id may hold anything, a line break included


register_url_convertor("anytext", _AnyText())


class Site:
    def __init__(self, settings: WebSettings, backend: Backend, board: Board) -> None:
        self._board = board
        self._cache = ResponseCache(_CACHE_BYTES)
        static = static_files(settings)
        links = Links(settings.root)
        self._sub_path = unquote(settings.root).rstrip("/")
        templates = make_templates(
            settings, backend.service_of, links, static, readers_enabled=backend.readers.enabled
        )
        self._views = views = Views(settings, backend, board, templates)
        routes: list[BaseRoute] = [
            self._route("/", views.list_page, is_page=True),
            self._route("/jobs/{source}/{id:anytext}", views.job_page, is_page=True),
            self._route("/status", views.status_page, is_page=True, lifetime=1),
            self._route("/rss", views.rss),
            self._route("/feed.json", views.json_feed),
            self._route("/api/jobs", views.api),
            self._route("/sitemap.xml", views.sitemap),
            self._route("/sitemap-{part}.xml", views.sitemap),
            self._route("/robots.txt", views.robots),
            self._route("/healthz", views.health, lifetime=0),
            self._route("/metrics", views.metrics, lifetime=0),
            *(_static_route(name, body) for name, body in static.items()),
        ]
        self._readers = None
        if backend.readers.enabled:
            from web.readers import Readers  # loads Argon2, which other sites don't need

            self._readers = Readers(backend.store, backend.readers, settings, templates)
            routes += self._readers.routes
        handlers: dict[Any, Any] = dict.fromkeys(_UNAVAILABLE, partial(self._problem, 503))
        handlers[404] = partial(self._problem, 404)
        self._router = Starlette(routes=routes, exception_handlers=handlers)
        # Starlette's redirect from "/status/" would leave out a sub-path that a proxy stripped.
        self._router.router.redirect_slashes = not self._sub_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Nearly every request ends in the first branch, with no routing and no call to Redis."""
        headers = dict(scope["headers"])
        anonymous = not (self._readers and b"cookie" in headers)
        if anonymous and (response := self._fresh(_cache_key(scope, headers))):
            start, body = response.messages(headers)
            await send(start)
            await send(body)
        else:
            await self._router(self._mounted(scope), receive, partial(_send_secured, send))

    def _mounted(self, scope: Scope) -> Scope:
        """Some proxies pass the sub-path on and some strip it, so both forms are answered."""
        if not self._sub_path:
            return scope
        below = {**scope, "root_path": self._sub_path}
        if scope["path"] == self._sub_path:
            below["path"] += "/"
        # With the sub-path "/jobs", "/jobs/acme/1" is a job's address from which it was stripped.
        known = any(route.matches(below)[0] != Match.NONE for route in self._router.routes)
        return below if known else scope

    def _fresh(self, key: Hashable) -> Prepared | None:
        entry = self._cache.entries.get(key)
        if entry and entry.version == self._board.version and time.monotonic() < entry.until:
            return entry.response
        return None

    def _route(self, path: str, view: View, *, is_page: bool = False, lifetime: int = 60) -> Route:
        """`lifetime` bounds how long an answer is reused while no job changes, as ages do."""

        async def endpoint(request: Request) -> Prepared:
            try:
                if is_page and await self._identify(request):
                    return await view(request)
                return await (self._shared(request, view, lifetime) if lifetime else view(request))
            except (QueryError, BadRequest) as mistake:
                return _error(400, str(mistake))
            except _UNAVAILABLE:
                if is_page:
                    raise
                return _error(503, "the store is away or the site is busy; try again shortly")

        return Route(path, endpoint)

    async def _shared(self, request: Request, view: View, lifetime: int) -> Prepared:
        key = _cache_key(request.scope, dict(request.scope["headers"]))
        if response := self._fresh(key):
            return response
        version = self._board.version
        try:
            response = await view(request)
        except _UNAVAILABLE:
            if stale := self._cache.entries.get(key):
                return stale.response
            raise
        self._cache.put(key, Entry(response, version, time.monotonic() + lifetime))
        return response

    async def _identify(self, request: Request) -> bool:
        """Note who is signed in. With the store away, everybody gets the public page."""
        if self._readers and not self._board.outage.ongoing:
            with suppress(*STORE_FAILURES):
                request.scope["viewer"] = await self._readers.viewer(request)
        return request.scope.get("viewer") is not None

    async def _problem(self, status: int, request: Request, _: Exception) -> Prepared:
        await self._identify(request)
        return self._views.problem(request, status)


def _cache_key(scope: Scope, headers: dict[bytes, bytes]) -> Hashable:
    # Without `base_url`, absolute links are made from the request's own scheme and host.
    host = headers.get(b"host")
    return scope["method"], scope["scheme"], host, scope["path"], scope["query_string"]


def _error(status: int, cause: str) -> Prepared:
    return Prepared(msgspec.json.encode({"error": cause}), JSON, status=status, caching="no-store")


def _static_route(name: str, body: bytes) -> Route:
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    # Pages ask for a file with a version in the query, so it can be kept for long.
    response = Prepared(body, media_type, caching="public, max-age=2592000")
    return Route(f"/static/{name}", response, methods=["GET"])


async def _send_secured(send: Send, message: Message) -> None:
    if message["type"] == "http.response.start":
        present = {name for name, _ in message["headers"]}
        missing = [header for header in SECURITY_HEADERS if header[0] not in present]
        message = {**message, "headers": [*message["headers"], *missing]}
    await send(message)
