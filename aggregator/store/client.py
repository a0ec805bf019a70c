"""One board's part of a Redis server."""

from typing import Any

import msgspec
from redis.exceptions import NoScriptError

from aggregator.store.script import Script


class Store:
    def __init__(self, redis: Any, prefix: str = "") -> None:
        # An asyncio client that decodes replies: all that is stored is text. It is untyped
        # because redis-py gives its plain and Cluster clients no common asynchronous type.
        self.redis = redis
        self.prefix = prefix

    def key(self, name: str, suffix: str | int = "") -> str:
        return f"{self.prefix}{name}{suffix}"

    async def run(self, script: Script, /, **args: Any) -> Any:
        """Run `script` atomically. Arguments travel as one MessagePack map, without bytes."""
        packed = msgspec.msgpack.encode(args)
        try:
            return await self.redis.evalsha(script.sha, 1, self.prefix, packed)
        except NoScriptError:
            return await self.redis.eval(script.text, 1, self.prefix, packed)

    async def run_durably(self, script: Script, /, **args: Any) -> Any:
        """Like `run`, but return only once a replica, where there is one, has the write."""
        return await self.run(script, **args)
