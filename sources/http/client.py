"""GET, with redirects, credentials and limits."""

import asyncio
import time
from base64 import b64encode
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import AsyncExitStack
from functools import partial
from typing import Self
from urllib.parse import quote, unquote, urlsplit

import httpcore

from sources.addresses import Origin, origin, resolve
from sources.durations import MINUTE, in_words
from sources.http.body import ACCEPT_ENCODING, Body
from sources.http.connections import Connections
from sources.http.errors import NETWORK_FAILURES, StatusError, explain, read_retry_after
from sources.http.messages import RequestRules, Response
from sources.http.names import Names
from sources.http.turns import Reserve, Turns
from sources.listing import SourceError

USER_AGENT = "jobwire/0.1 (self-hosted job-board aggregator)"
MAX_REDIRECTS = 10
LINK_CHECK_SECONDS = 10

_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_LARGE = 4_000_000  # bytes; only two bodies at a time grow past this
_URL_CHARACTERS = "%/:?@!$&'()*+,;=[]"


class Client:
    def __init__(self, reserve: Reserve | None = None) -> None:
        """`reserve` shares the limits of hosts between processes."""
        self._names = Names()
        self._connections = Connections(self._names)
        self._turns = Turns(reserve)
        self._large_bodies = asyncio.Semaphore(2)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connections.close()
        self._names.close()

    async def get(
        self, url: str, rules: RequestRules, conditions: Mapping[str, str] | None = None
    ) -> Response:
        """A successful response, or a 304 if there are conditions. Raises only SourceError."""
        response = await self._follow(url, rules, conditions or {}, read=True)
        if 200 <= response.status < 300 or (response.status == 304 and conditions):
            return response
        raise StatusError(response.status, read_retry_after(response.headers, time.time()))

    async def is_gone(self, url: str, trusted: Collection[str] = ()) -> bool:
        """Whether a job's link answers 404 or 410. Any other trouble proves nothing."""
        rules = RequestRules(trusted=trusted, timeout=LINK_CHECK_SECONDS)
        try:
            async with asyncio.timeout(LINK_CHECK_SECONDS):
                # Not HEAD, to which some servers answer 404 for pages that exist.
                response = await self._follow(url, rules, {}, read=False)
        except (SourceError, TimeoutError):
            return False
        return response.status in (404, 410)

    async def _follow(
        self, url: str, rules: RequestRules, conditions: Mapping[str, str], *, read: bool
    ) -> Response:
        seconds = 0.0
        is_permanent = True
        for hop in range(MAX_REDIRECTS + 1):
            response = await self._request(url, rules, conditions, rules.timeout - seconds, read)
            seconds += response.seconds
            if response.status not in _REDIRECTS or "location" not in response.headers:
                response.seconds = seconds
                response.moved_to = url if hop and is_permanent else ""
                return response
            is_permanent &= response.status in _PERMANENT
            location = response.headers["location"].encode("latin-1")
            url = resolve(_without_login(url), quote(location, _URL_CHARACTERS + "#"))
        raise SourceError(f"it redirects in a loop, or more than {MAX_REDIRECTS} times")

    async def _request(
        self,
        url: str,
        rules: RequestRules,
        conditions: Mapping[str, str],
        seconds: float,
        read: bool,
    ) -> Response:
        if not (where := origin(url)):
            raise SourceError("it leads to something that is not a web address")
        is_home = where == origin(rules.home)
        trusted = is_home or any(where == origin(address) for address in rules.trusted)
        headers = {**conditions, **(_credentials(rules) if is_home else {})}
        host = where[1]
        name = next((domain for domain in rules.domains if host.endswith(f".{domain}")), host)
        gap = partial(self._gap, host, rules)
        async with self._turns.take(name, gap, rules.force):
            started = time.monotonic()
            try:
                async with (
                    asyncio.timeout(seconds) as limit,
                    self._connections.send(_build(url, where, headers), where, trusted) as reply,
                ):
                    response = Response(url, reply.status, _headers(reply))
                    # Reading the empty body of a 304 is what frees its connection for reuse.
                    if read and (reply.status < 300 or reply.status == 304):
                        body = Body({} if reply.status == 304 else response.headers)
                        response.body = await self._read(reply.aiter_stream(), body, limit)
            except TimeoutError:
                raise SourceError(f"timed out after {in_words(rules.timeout)}") from None
            except NETWORK_FAILURES as error:
                raise explain(error) from None
            response.seconds = time.monotonic() - started
            if (pause := _pause_asked(response)) and gap() is not None:
                await self._turns.pause(name, pause)
        return response

    def _gap(self, host: str, rules: RequestRules) -> float | None:
        """None for one's own servers. A name may prove to be one while a request waits."""
        if rules.gap is not None:
            return rules.gap
        return None if self._names.is_private(host) else rules.usual_gap

    async def _read(
        self, chunks: AsyncIterator[bytes], body: Body, limit: asyncio.Timeout
    ) -> bytes:
        async with AsyncExitStack() as permit:
            async for chunk in chunks:
                was_small = body.size <= _LARGE
                body.add(chunk)
                if was_small and body.size > _LARGE:
                    loop = asyncio.get_running_loop()
                    left = (limit.when() or 0) - loop.time()
                    limit.reschedule(None)
                    await permit.enter_async_context(self._large_bodies)
                    limit.reschedule(loop.time() + left)
            return body.finish()


def _pause_asked(response: Response) -> float | None:
    if response.status not in (429, 503):
        return None
    asked = read_retry_after(response.headers, time.time())
    return MINUTE if asked is None and response.status == 429 else asked


def _credentials(rules: RequestRules) -> dict[str, str]:
    home = urlsplit(rules.home)
    if home.username is None:
        return rules.headers
    login = unquote(f"{home.username}:{home.password or ''}")
    return {"Authorization": f"Basic {b64encode(login.encode()).decode()}", **rules.headers}


def _without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _build(url: str, where: Origin, extra: Mapping[str, str]) -> httpcore.Request:
    scheme, host, port = where
    parts = urlsplit(url)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    authority = (f"[{host}]" if ":" in host else host) + (f":{port}" if parts.port else "")
    headers = {"Host": authority, "User-Agent": USER_AGENT, "Accept": "*/*"}
    headers["Accept-Encoding"] = ACCEPT_ENCODING
    # Keyed in lower case, so that a header in the config replaces ours however it is spelt.
    lines = {
        name.lower(): (name.encode(), value.strip().encode("latin-1"))
        for name, value in (headers | dict(extra)).items()
    }
    target = quote(target, _URL_CHARACTERS, errors="replace")
    address = httpcore.URL(scheme=scheme, host=host, port=port, target=target)
    return httpcore.Request("GET", address, headers=list(lines.values()))


def _headers(reply: httpcore.Response) -> dict[str, str]:
    return {name.decode().lower(): value.decode("latin-1") for name, value in reply.headers}
