"""Sockets for httpcore, with the address guard at the moment of connecting."""

import asyncio
import ssl
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

import httpcore

from sources.addresses import is_public
from sources.http.names import Names
from sources.listing import SourceError

_SECONDS_PER_ADDRESS = 5  # before trying a host's next one
_READ_AHEAD = 1 << 18


class PrivateAddressError(SourceError):
    def __init__(self) -> None:
        super().__init__("it leads to a private address, which only the config may name")


class Network(httpcore.AsyncNetworkBackend):
    """Connects to the very addresses that it checked, so a name cannot change in between."""

    def __init__(self, names: Names, *, public_only: bool) -> None:
        self._names = names
        self._public_only = public_only

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = await self._names.addresses(host)
        if self._public_only and not all(map(is_public, addresses)):
            raise PrivateAddressError
        first_failure = None
        for address in addresses:
            try:
                async with asyncio.timeout(
                    None if address == addresses[-1] else _SECONDS_PER_ADDRESS
                ):
                    return _Stream(*await asyncio.open_connection(address, port, limit=_READ_AHEAD))
            except OSError as failure:
                # The first counts: "unreachable" from a last try at IPv6 is not being offline.
                first_failure = first_failure or failure
        raise first_failure or OSError()


class ProxyNetwork(Network):
    async def connect_tcp(self, *args: Any, **options: Any) -> httpcore.AsyncNetworkStream:
        try:
            return await super().connect_tcp(*args, **options)
        except (OSError, SourceError):
            raise SourceError("the proxy cannot be reached", offline=True) from None


class _Stream(httpcore.AsyncNetworkStream):
    """The client times the whole request, so the time-outs of single steps are not used."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return await self._reader.read(max_bytes)

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if self._writer.is_closing():
            raise ConnectionResetError
        self._writer.write(buffer)

    async def aclose(self) -> None:
        with suppress(OSError):
            self._writer.transport.abort()

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> Self:
        await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
        return self

    def get_extra_info(self, info: str) -> Any:
        if info == "is_readable":  # how httpcore asks whether an idle connection was closed
            return self._reader.at_eof() or self._writer.is_closing()
        return None
