"""Server settings that would lose data."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from redis.exceptions import ResponseError

from aggregator.store.client import Store
from aggregator.store.private.folder import has_little_room

_NEARLY_FULL = 0.9


async def warnings(store: Store) -> list[str]:
    facts: dict[str, Any] = {}
    # Hosted servers often withhold CONFIG, and INFO says most of the same.
    with suppress(ResponseError):
        facts |= await store.redis.config_get("save", "appendfsync")
    with suppress(ResponseError):
        facts |= await store.redis.info()
    found = judge(facts)
    if store.wait_for_replica and await store.count_replicas() == 0:
        found.append("Redis has no replica, so posts wait; add one or set wait_for_replica = false")
    if store.data_dir and has_little_room(store.data_dir):
        found.append(f"the disk that holds {store.data_dir} is full or nearly so; make room")
    return found


def judge(facts: Mapping[str, Any]) -> list[str]:
    """Warnings for a server's INFO fields and settings."""
    if "role" not in facts:
        return ["Redis doesn't allow INFO, so its eviction, persistence and replicas are unknown"]
    found = []
    policy = facts.get("maxmemory_policy", "noeviction")
    if policy != "noeviction":
        found.append(
            f"Redis has maxmemory-policy {policy}, so when full it evicts keys, which can lose or "
            "repeat posts; set it to noeviction"
        )
    if facts.get("used_memory", 0) > _NEARLY_FULL * facts.get("maxmemory", 0) > 0:
        found.append("Redis is at or near its maxmemory; raise it or lower `keep`")
    if facts.get("aof_enabled") == 0:
        loss = (
            "has no persistence, so a restart loses everything"
            if facts.get("save") == ""
            else "has no append-only persistence, so a crash loses all since its last snapshot, "
            "which can repeat posts"
        )
        found.append(f"Redis {loss}; set appendonly yes")
    elif facts.get("appendfsync") == "no":
        found.append("Redis has appendfsync no, so a power cut can repeat posts; set it to always")
    if "err" in (facts.get("aof_last_write_status"), facts.get("rdb_last_bgsave_status")):
        found.append("Redis failed to write to its disk, which may be full")
    if facts["role"] != "master":
        found.append("Redis is a read-only replica; point `url` at the primary or its Sentinels")
    return found
