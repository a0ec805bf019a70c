"""From `jobs:new` into the lanes of each channel that wants the job."""

import hashlib
import logging
import time
from collections.abc import Mapping

import msgspec

from aggregator.identity import company_key
from aggregator.job import Job, decode_job
from aggregator.query import matches, parse
from aggregator.store.client import Store
from aggregator.store.keys import Key
from aggregator.store.script import SCRIPTS
from aggregator.store.write import to_json
from publisher.delivery import Delivery
from publisher.outbox import batches, outbox_script

log = logging.getLogger(__name__)

_ADMIT = outbox_script("admit", SCRIPTS / "queue.lua")
_ANNOUNCE = outbox_script("announce", SCRIPTS / "queue.lua")
_BATCH = 200


async def announce(store: Store, ref: str) -> bool:
    """Queue a job by hand. False if it is not on the board."""
    return bool(await store.run(_ANNOUNCE, ref=ref, now=time.time()))


async def admit(store: Store, filters: Mapping[str, str]) -> None:
    """Empty `jobs:new` into the channels that `filters` names."""
    while keys := await store.redis.lrange(store.key(Key.NEW), 0, _BATCH - 1):
        now = time.time()
        jobs = []
        for key, json in zip(keys, await store.redis.mget(keys), strict=True):
            ref = key.removeprefix(store.key(Key.JOB))
            if ref == key:
                await store.redis.lrem(store.key(Key.NEW), 0, key)
                continue
            digest = hashlib.sha1((json or "").encode(), usedforsecurity=False).hexdigest()
            entry = {"ref": ref, "digest": digest, "channels": []}
            if job := _readable(key, json):
                entry["lane"] = lane_of(job)
                entry["record"] = to_json(Delivery.of(now, job))
                entry["channels"] = [name for name in filters if wants(filters[name], job, now)]
            jobs.append(entry)
        await store.run(_ADMIT, jobs=jobs, now=now)


async def unadmitted(store: Store) -> list[Job]:
    """The jobs in `jobs:new`, oldest first."""
    jobs: list[Job | None] = []
    for keys in batches(await store.redis.lrange(store.key(Key.NEW), 0, -1)):
        jobs += map(_readable, keys, await store.redis.mget(keys))
    return [job for job in jobs if job]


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
