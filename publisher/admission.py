"""From `jobs:new` into the lanes of each channel that wants the job."""

import hashlib
import logging
import time
from collections.abc import Mapping, Sequence

import msgspec

from aggregator.identity import company_key
from aggregator.job import Job, decode_job
from aggregator.query import matches, parse
from aggregator.store.client import Store
from aggregator.store.jobs import ref_in_key
from aggregator.store.keys import Key
from aggregator.store.script import SCRIPTS
from aggregator.store.values import BATCH, to_json
from publisher.delivery import Delivery
from publisher.outbox import outbox_script

log = logging.getLogger(__name__)

_ADMIT = outbox_script("admit", SCRIPTS / "queue.lua")
_ANNOUNCE = outbox_script("announce", SCRIPTS / "queue.lua")


async def announce(store: Store, ref: str) -> bool:
    """Queue a job by hand. False if it is not on the board."""
    return bool(await store.run(_ANNOUNCE, ref=ref, now=time.time()))


async def admit(store: Store, filters: Mapping[str, str]) -> None:
    """Empty `jobs:new` into the channels that `filters` names."""
    while keys := await store.redis.lrange(store.key(Key.NEW), 0, BATCH - 1):
        now = time.time()
        refs = [ref_in_key(store, key) for key in keys]
        jsons, times = await store.redis.mget(keys), await queueing_times(store, refs, now)
        jobs = []
        for key, ref, json, queued_at in zip(keys, refs, jsons, times, strict=True):
            if ref == key:
                await store.redis.lrem(store.key(Key.NEW), 0, key)
                continue
            digest = hashlib.sha1((json or "").encode(), usedforsecurity=False).hexdigest()
            entry = {"ref": ref, "digest": digest, "at": queued_at, "channels": []}
            if job := _readable(key, json):
                entry["lane"] = lane_of(job)
                entry["record"] = to_json(Delivery.of(queued_at, job))
                entry["channels"] = [name for name in filters if wants(filters[name], job, now)]
            jobs.append(entry)
        await store.run(_ADMIT, jobs=jobs)


async def queueing_times(store: Store, refs: Sequence[str], now: float) -> list[float]:
    """When each was put on `jobs:new`, from which its `max_age` counts."""
    times = await store.redis.zmscore(store.key(Key.WAITING), refs) if refs else []
    return [at or now for at in times]


def wants(filter: str, job: Job, now: float) -> bool:
    return not filter or matches(parse(filter), job, now)


def lane_of(job: Job) -> str:
    """Jobs with no company share their source's lane."""
    owner = company_key(job.company) or f":{job.source}"
    return hashlib.blake2b(owner.encode(), digest_size=6).hexdigest()


def _readable(key: str, json: str | None) -> Job | None:
    try:
        return decode_job(json) if json else None
    except msgspec.DecodeError as error:
        log.warning("%r can't be announced, as it is not a job: %s", key, error)
        return None
