"""One request, with all that a view needs to answer it."""

import re
import time
from dataclasses import dataclass, field
from typing import Any

import jinja2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from aggregator.readers.errors import Refused, TooOften
from aggregator.readers.logins import LOGIN_LIFETIME
from aggregator.readers.settings import ReaderSettings
from aggregator.store.client import Store
from web import pages
from web.links import Links
from web.readers.guards import Forbidden, TooLarge, client_address, local_path
from web.readers.viewer import Viewer
from web.settings import WebSettings

PRIVATE = {"Cache-Control": "private, no-store", "Vary": "Cookie"}

_STATUSES = {Forbidden: 403, TooLarge: 413, TooOften: 429}


class NotLoggedIn(Exception):
    pass


@dataclass(frozen=True)
class Setup:
    store: Store
    settings: ReaderSettings
    site: WebSettings
    templates: jinja2.Environment

    @property
    def is_https(self) -> bool:
        return self.site.base_url.startswith("https:")

    @property
    def cookie(self) -> str:
        # Browsers let no neighbouring subdomain set a cookie with this prefix.
        return "__Host-jobwire" if self.is_https else "jobwire"

    @property
    def proxies(self) -> int:
        """jobwire doesn't speak TLS, so an https site has a proxy in front."""
        return int(self.is_https) if self.settings.proxies is None else self.settings.proxies


@dataclass
class Visit:
    setup: Setup
    request: Request
    viewer: Viewer | None
    form: dict[str, str] = field(default_factory=dict)
    now: float = field(default_factory=time.time)

    @property
    def store(self) -> Store:
        return self.setup.store

    @property
    def me(self) -> Viewer:
        if self.viewer is None:
            raise NotLoggedIn
        return self.viewer

    @property
    def address(self) -> str:
        peer = self.request.client.host if self.request.client else ""
        forwarded_for = self.request.headers.getlist("x-forwarded-for")
        return client_address(peer, forwarded_for, self.setup.proxies)

    @property
    def links(self) -> Links:
        return Links(self.setup.site.root)

    @property
    def path(self) -> str:
        """From the site's root, whether or not a proxy has stripped that."""
        root: str = self.request.scope.get("root_path", "")
        return self.request.url.path.removeprefix(root).removeprefix("/")

    @property
    def public_links(self) -> Links:
        return Links((self.setup.site.base_url or str(self.request.base_url)).rstrip("/") + "/")

    def value(self, name: str) -> str:
        """A field of the form, or else of the query string."""
        return self.form.get(name) or self.request.query_params.get(name, "")

    def number(self, name: str) -> int | None:
        if not (text := self.value(name)):
            return None
        if not re.fullmatch("-?[0-9]{1,18}", text):
            raise HTTPException(404)
        return int(text)

    def next_path(self) -> str:
        return local_path(self.value("next"), self.links.to("home"))

    def render(self, name: str, /, **context: Any) -> bytes:
        return pages.render(self.setup.templates, f"readers/{name}", viewer=self.viewer, **context)

    def page(self, name: str, refusal: Refused | None = None, /, **context: Any) -> Response:
        """With a `refusal`, the template shows it as `mistake`."""
        body = self.render(name, mistake=refusal, path=self.path, **context)
        status = _STATUSES.get(type(refusal), 400) if refusal else 200
        wait = {"Retry-After": str(refusal.seconds)} if isinstance(refusal, TooOften) else {}
        return HTMLResponse(body, status, PRIVATE | wait)

    def redirect(self, path: str, *, token: str | None = None) -> Response:
        """A `token` logs the browser in, and an empty one logs it out."""
        response = RedirectResponse(path, 303, PRIVATE)
        if token is not None:
            response.set_cookie(
                self.setup.cookie,
                token,
                max_age=LOGIN_LIFETIME if token else 0,
                secure=self.setup.is_https,
                httponly=True,
                samesite="lax",
            )
        return response
