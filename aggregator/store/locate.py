"""Finding the one server that holds the board.

A board is never spread over servers, so Sentinel and Cluster only change how its primary is found.
One plain client then serves every set-up, with the same replies, and WAIT can follow a write on
the same connection.
"""

from typing import Any, Protocol

from redis.asyncio import Connection, SSLConnection
from redis.crc import key_slot
from redis.exceptions import AuthenticationError, ConnectionError, RedisError, ResponseError

from aggregator.store import StoreError
from aggregator.store.address import Address, Node, has_hash_tag
from aggregator.store.deadline import within

Place = Node | str  # a host and port, or a socket's path

CONNECT_TIMEOUT = 3.0


class Locator(Protocol):
    async def locate(self) -> Place: ...


class Socket:
    def __init__(self, path: str) -> None:
        self._path = path

    async def locate(self) -> Place:
        return self._path


class Sentinels:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._nodes = list(address.nodes)

    async def locate(self) -> Place:
        name = self._address.service
        login = self._address.sentinel_username, self._address.sentinel_password
        question = ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)
        try:
            primary = await _ask_any(self._nodes, self._address, login, question)
        except AuthenticationError:
            raise StoreError("the Sentinels refused ?sentinel_password= in `url`") from None
        if not primary:
            raise ConnectionError(f"the Sentinels know no primary named {name!r}")
        return primary[0], int(primary[1])


class Servers:
    """One server, or a Cluster, whichever the address turns out to be."""

    def __init__(self, address: Address, prefix: str) -> None:
        self._address = address
        self._prefix = prefix
        self._nodes = list(address.nodes)
        self._is_single = False

    async def locate(self) -> Place:
        if not self._is_single:
            login = self._address.username, self._address.password
            try:
                slots = await _ask_any(self._nodes, self._address, login, ("CLUSTER", "SLOTS"))
            except ResponseError as error:
                if str(error).startswith(("BUSY", "DENIED")):  # these say nothing of its kind
                    raise
                self._is_single = True
            else:
                return self._owner(slots)
        return self._nodes[0]

    def _owner(self, slots: list[Any]) -> Node:
        if not has_hash_tag(self._prefix):
            raise StoreError(
                'this is a Redis Cluster, which needs a hash tag: set prefix = "{jobs}:" in [store]'
            )
        asked = self._nodes[0]
        # An empty host stands for that of the node which answered.
        ranges = [
            (range(first, last + 1), [(node[0] or asked[0], node[1]) for node in nodes])
            for first, last, *nodes in slots
        ]
        members = [node for _, nodes in ranges for node in nodes]
        self._nodes = list(dict.fromkeys([asked, *members, *self._address.nodes]))
        for served, nodes in ranges:
            if key_slot(self._prefix.encode()) in served:
                return nodes[0]
        raise ResponseError("CLUSTERDOWN")


async def _ask_any(
    nodes: list[Node],
    address: Address,
    login: tuple[str | None, str | None],
    question: tuple[str, ...],
) -> Any:
    """The first answer from `nodes`. The node that gave it moves to the front."""
    failure: RedisError = ConnectionError("no server is known")
    for node in nodes.copy():
        options: dict[str, Any] = {"host": node[0], "port": node[1], **(address.tls or {})}
        connection = (Connection if address.tls is None else SSLConnection)(
            username=login[0],
            password=login[1],
            socket_timeout=None,
            protocol=2,
            driver_info=None,
            decode_responses=True,
            **options,
        )
        try:
            await within(CONNECT_TIMEOUT, node, connection.send_command(*question))
            answer = await within(CONNECT_TIMEOUT, node, connection.read_response())
        except (AuthenticationError, ResponseError):
            raise
        except RedisError as error:
            failure = error
        else:
            nodes.sort(key=node.__ne__)
            return answer
        finally:
            await connection.disconnect(nowait=True)
    raise failure
