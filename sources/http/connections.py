"""Connections, direct or by proxy, kept for the next request to the same origin."""

import functools
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpcore

from sources.addresses import Origin, is_plainly_private, is_public, origin
from sources.http.names import Names
from sources.http.network import Network, PrivateAddressError, ProxyNetwork
from sources.listing import SourceError

MAX_IDLE = 24
_KEEP_SECONDS = 15

_Route = tuple[Origin, bool]  # and whether it may be private


class Connections:
    """httpcore's pool costs more with each connection in it, so each of ours holds just one."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._proxies = getproxies()
        self._idle: list[tuple[_Route, httpcore.AsyncConnectionPool]] = []

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop()[1].aclose()

    @asynccontextmanager
    async def send(
        self, request: httpcore.Request, where: Origin, trusted: bool
    ) -> AsyncIterator[httpcore.Response]:
        route = (where, trusted)
        response = None
        pool = self._take_idle(route)
        try:
            if pool:  # the server may have closed it just now
                with suppress(ConnectionError, httpcore.RemoteProtocolError):
                    response = await pool.handle_async_request(request)
            pool = pool or await self._open(where, trusted)
            response = response or await pool.handle_async_request(request)
            yield response
            await response.aclose()
        except BaseException:
            if pool:
                await pool.aclose()
            raise
        if pool.connections:
            self._idle.append((route, pool))
        if len(self._idle) > MAX_IDLE:
            await self._idle.pop(0)[1].aclose()

    def _take_idle(self, route: _Route) -> httpcore.AsyncConnectionPool | None:
        for index in reversed(range(len(self._idle))):
            if self._idle[index][0] == route:
                return self._idle.pop(index)[1]
        return None

    async def _open(self, where: Origin, trusted: bool) -> httpcore.AsyncConnectionPool:
        proxy = self._proxy_for(where)
        if proxy and not trusted:
            await self._check_before_proxy(where[1])
        network = ProxyNetwork if proxy else Network
        return httpcore.AsyncConnectionPool(
            ssl_context=tls_context() if where[0] == "https" else None,
            proxy=proxy,
            max_connections=1,
            keepalive_expiry=_KEEP_SECONDS,
            network_backend=network(self._names, public_only=not (trusted or proxy)),
        )

    async def _check_before_proxy(self, host: str) -> None:
        """The proxy does the connecting, so the best we can do is to look the name up first."""
        if is_plainly_private(host):
            raise PrivateAddressError
        try:
            addresses = await self._names.addresses(host)
        except SourceError:
            return  # behind many proxies, only the proxy can look up outside names
        if not all(map(is_public, addresses)):
            raise PrivateAddressError

    def _proxy_for(self, where: Origin) -> httpcore.Proxy | None:
        scheme, host, port = where
        address = self._proxies.get(scheme) or self._proxies.get("all")
        if not address or proxy_bypass(f"{host}:{port}"):
            return None
        address = address if "://" in address else f"http://{address}"
        if not (proxy := origin(address)):
            raise SourceError("the proxy in the environment must be an http:// or https:// address")
        parts = urlsplit(address)
        login = (unquote(parts.username or "").encode(), unquote(parts.password or "").encode())
        return httpcore.Proxy(
            httpcore.URL(scheme=proxy[0], host=proxy[1], port=proxy[2], target="/"),
            auth=login if parts.username else None,
            ssl_context=tls_context() if proxy[0] == "https" else None,
        )


@functools.cache
def tls_context() -> ssl.SSLContext:
    """Slow to build. It trusts certifi's authorities, the system's and SSL_CERT_FILE."""
    return httpcore.default_ssl_context()
