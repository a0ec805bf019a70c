"""One board's part of a Redis server."""

from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec
from redis.exceptions import NoScriptError, ResponseError

from aggregator.store import StoreError
from aggregator.store.script import Script

REPLICA_TIMEOUT = 5.0


class ServerKey(StrEnum):
    BARRIER = "barrier"  # expiring string: written to give WAIT something to wait for
    RESTORING = "restoring"  # expiring string: the running restore's token and last batch
    STAGED = "restoring:"  # + KEY, expiring: a restored key that is not yet in place


class NoReplica(StoreError):
    """No replica could be given the write, so it was not made."""


class Store:
    def __init__(
        self,
        redis: Any,
        prefix: str = "",
        *,
        wait_for_replica: bool | None = None,
        data_dir: Path | None = None,
    ) -> None:
        # An asyncio client that decodes replies: all that is stored is text. It is untyped
        # because redis-py declares most replies as unions of bytes, text and None.
        self.redis = redis
        self.prefix = prefix
        self.wait_for_replica = wait_for_replica
        self.data_dir = data_dir  # if the server is the private one

    def key(self, name: str, suffix: str | int = "") -> str:
        return f"{self.prefix}{name}{suffix}"

    async def run(self, script: Script, /, *bulk: bytes, **args: Any) -> Any:
        """Run `script` atomically. `args` travel as one MessagePack map, which can't hold bytes.

        `bulk` follows from ARGV[2] on, which spares long texts being copied in and out of the map.
        """
        packed = msgspec.msgpack.encode(args), *bulk
        try:
            return await self.redis.evalsha(script.sha, 1, self.prefix, *packed)
        except NoScriptError:
            return await self.redis.eval(script.text, 1, self.prefix, *packed)

    async def run_durably(self, script: Script, /, **args: Any) -> Any:
        """Like `run`, but return only once a replica, where there is one, has the write.

        After any failure but NoReplica, the write may or may not last.
        """
        if not await self._needs_replica():
            return await self.run(script, **args)
        # WAIT covers only its own connection's writes. A pipeline is retried as a whole, and the
        # barrier is a write even when the script, on a second run, makes none.
        pipeline = self.redis.pipeline(transaction=False)
        pipeline.eval(script.text, 1, self.prefix, msgspec.msgpack.encode(args))
        pipeline.set(self.key(ServerKey.BARRIER), "", ex=60)
        pipeline.wait(1, round(REPLICA_TIMEOUT * 1000))
        result, _, confirmed = await pipeline.execute()
        if not confirmed:
            raise StoreError("no Redis replica confirmed a delivery's record in time")
        return result

    async def count_replicas(self) -> int | None:
        """How many replicas follow the server now, or None if it won't say."""
        try:
            report = await self.redis.info("replication")
        except ResponseError:
            return None
        lines = (line for line in report.values() if isinstance(line, dict))
        return sum(line.get("state") == "online" for line in lines)

    async def _needs_replica(self) -> bool:
        if self.wait_for_replica is False:
            return False
        replicas = await self.count_replicas()
        if self.wait_for_replica and replicas == 0:
            raise NoReplica(
                "Redis has no replica to hold a delivery's record, so posts wait; "
                "bring one back, or set wait_for_replica = false in [store]"
            )
        return bool(self.wait_for_replica or replicas)
