"""The members' addresses, and the checks that every request to them passes."""

import hmac
import time
from collections.abc import Awaitable, Callable

import jinja2
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from aggregator.readers.errors import Refused
from aggregator.readers.logins import identify
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.timelines import Post
from aggregator.store.client import Store
from web.readers import account, entrance, following, reading
from web.readers.guards import Forbidden, check_origin, read_form
from web.readers.viewer import Viewer
from web.readers.visit import NotLoggedIn, Setup, Visit
from web.settings import WebSettings

View = Callable[[Visit], Awaitable[Response]]

_VIEWS: list[tuple[str, str, View]] = [
    ("GET", "/signup", entrance.signup_page),
    ("POST", "/signup", entrance.sign_up),
    ("GET", "/login", entrance.login_page),
    ("POST", "/login", entrance.log_in),
    ("POST", "/logout", entrance.log_out),
    ("GET", "/account", account.account_page),
    ("POST", "/account/password", account.change_password),
    ("POST", "/account/feed", account.open_feed),
    ("POST", "/account/feed/revoke", account.revoke_feed),
    ("POST", "/account/delete", account.delete_account),
    ("GET", "/home", reading.home_page),
    ("POST", "/home", reading.write_post),
    ("GET", "/home/feed/{token}", reading.private_feed),
    ("GET", "/timeline", reading.timeline_page),
    ("POST", "/posts/{id}/delete", reading.delete_post),
    ("GET", "/members", following.members_page),
    ("GET", "/u/{name}", following.profile_page),
    ("GET", "/u/{name}/followers", following.followers_page),
    ("GET", "/u/{name}/following", following.following_page),
    ("POST", "/u/{name}/follow", following.follow_reader),
    ("POST", "/u/{name}/unfollow", following.unfollow_reader),
    ("POST", "/search/follow", following.follow_search),
    ("POST", "/company/follow", following.follow_company),
    ("POST", "/topics/{id}/unfollow", following.unfollow_topic),
]
# These act for whoever knows the password, never for the cookie, so they need no CSRF token.
_OPEN_FORMS = (entrance.sign_up, entrance.log_in)


class Readers:
    def __init__(
        self,
        store: Store,
        settings: ReaderSettings,
        site: WebSettings,
        templates: jinja2.Environment,
    ) -> None:
        templates.tests["post"] = lambda item: isinstance(item, Post)
        self._setup = Setup(store, settings, site, templates)
        self.routes: list[BaseRoute] = [self._route(*row) for row in _VIEWS]

    async def viewer(self, request: Request) -> Viewer | None:
        if not (token := request.cookies.get(self._setup.cookie)):
            return None
        reader = await identify(self._setup.store, token, time.time())
        return Viewer(reader, token) if reader else None

    def _route(self, method: str, path: str, view: View) -> Route:
        async def endpoint(request: Request) -> Response:
            visit = Visit(self._setup, request, await self.viewer(request))
            try:
                if method == "POST":
                    check_origin(request, self._setup.site.base_url)
                    visit.form = await read_form(request)
                    if view not in _OPEN_FORMS:
                        _check_csrf(visit)
                return await view(visit)
            except NotLoggedIn:
                links = visit.links
                back = links.to(visit.path) if method == "GET" else visit.next_path()
                return visit.redirect(links.to("login", next=back != links.to("home") and back))
            except Refused as refusal:
                return visit.page("refused.html", refusal, back=visit.next_path())
            except ClientDisconnect:
                return Response(status_code=400)

        return Route(path, endpoint, methods=[method])


def _check_csrf(visit: Visit) -> None:
    if not hmac.compare_digest(visit.form.get("csrf", "").encode(), visit.me.csrf.encode()):
        raise Forbidden("That form is out of date. Go back, reload the page and send it again.")
