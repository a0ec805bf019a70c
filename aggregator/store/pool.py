"""Connections that find the board's primary, and check it, each time they connect."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from redis.asyncio import BlockingConnectionPool, Connection, Redis, SSLConnection
from redis.asyncio.connection import AbstractConnection, UnixDomainSocketConnection
from redis.asyncio.retry import Retry
from redis.backoff import ExponentialBackoff
from redis.exceptions import ConnectionError, MovedError, ReadOnlyError, ResponseError

from aggregator.store import StoreError
from aggregator.store.address import Address
from aggregator.store.deadline import within
from aggregator.store.errors import WrongServer
from aggregator.store.keys import Key
from aggregator.store.locate import CONNECT_TIMEOUT, Locator, Place
from aggregator.store.version import FORMAT, OLDEST_SERVER, check_format, is_supported

_CONNECTIONS = 50  # more tasks than this take turns
_TURN_TIMEOUT = 30
REPLY_TIMEOUT = 15  # well above the 5 s that a read may block for
_GREETING_TIMEOUT = 5


@dataclass
class Route:
    """Where the board was last found, shared by all the connections."""

    locator: Locator
    prefix: str
    place: Place | None = None
    epoch: int = 0  # connections from an earlier one are replaced before their next use

    async def refresh(self) -> Place:
        place = await self.locator.locate()
        if place != self.place:
            self.place = place
            self.epoch += 1
        return place


def make_client(address: Address, route: Route) -> Redis:
    kind = _Unix if not address.nodes else _Tcp if address.tls is None else _Tls
    tls: dict[str, Any] = address.tls or {}
    pool = BlockingConnectionPool(
        connection_class=kind,
        max_connections=_CONNECTIONS,
        timeout=_TURN_TIMEOUT,
        route=route,
        db=address.db,
        username=address.username,
        password=address.password,
        socket_connect_timeout=CONNECT_TIMEOUT,
        socket_timeout=None,
        # Enough to replace a dropped connection. Callers wait out anything longer, and a
        # time-out is never retried, so a one-off command fails soon.
        retry=Retry(ExponentialBackoff(base=0.02), 2, supported_errors=(ConnectionError,)),
        protocol=2,
        driver_info=None,
        decode_responses=True,
        **tls,
    )
    return Redis.from_pool(pool)


class _Routed(AbstractConnection):
    def __init__(self, *, route: Route, **options: Any) -> None:
        super().__init__(**options)
        self._route = route
        self._epoch = 0

    async def connect(self) -> None:
        # The pool calls this whenever it lends the connection.
        if self.is_connected and self._epoch != self._route.epoch:
            await self.disconnect(nowait=True)
        await super().connect()  # type: ignore[no-untyped-call]

    async def connect_check_health(
        self, check_health: bool = True, retry_socket_connect: bool = True
    ) -> None:
        if self.is_connected:
            return
        place = await self._route.refresh()
        self._epoch = self._route.epoch
        if isinstance(place, str):
            self.path = place
        else:
            self.host, self.port = place
        await super().connect_check_health(check_health, retry_socket_connect=False)

    async def on_connect_check_health(self, check_health: bool = True) -> None:
        await self._within(_GREETING_TIMEOUT, super().on_connect_check_health(check_health))
        await self._within(_GREETING_TIMEOUT, self._check_server())

    async def send_packed_command(self, *args: Any, **options: Any) -> None:
        await self._within(REPLY_TIMEOUT, super().send_packed_command(*args, **options))

    async def read_response(self, *args: Any, **options: Any) -> Any:
        try:
            return await self._within(REPLY_TIMEOUT, super().read_response(*args, **options))
        except (ReadOnlyError, MovedError) as error:
            await self.disconnect(nowait=True)
            raise WrongServer(str(error)) from error

    async def _check_server(self) -> None:
        with suppress(ResponseError):  # some hosts' proxies don't pass HELLO on
            reply = await self._ask("HELLO", "2")
            server = dict(zip(reply[::2], reply[1::2], strict=True))
            if not is_supported(server["version"]):
                raise StoreError(
                    f"the server is version {server['version']}, "
                    f"and jobwire needs Redis {OLDEST_SERVER} or later, or Valkey"
                )
            if server.get("mode") == "sentinel":
                raise StoreError("`url` names a Sentinel; write redis+sentinel://HOST:PORT/NAME")
        key = self._route.prefix + Key.FORMAT
        found = await self._ask("GET", key)
        check_format(found)
        if found is None:
            # Past `read_response` above: a server that takes no writes can still be read.
            await self.send_command("SET", key, FORMAT, "NX")
            with suppress(ResponseError):
                await super().read_response()

    def _within(self, seconds: float, work: Awaitable[Any]) -> Awaitable[Any]:
        return within(seconds, self._route.place, work)

    async def _ask(self, *command: str) -> Any:
        await self.send_command(*command)
        return await self.read_response()


class _Tcp(_Routed, Connection):
    pass


class _Tls(_Routed, SSLConnection):
    pass


class _Unix(_Routed, UnixDomainSocketConnection):
    pass
