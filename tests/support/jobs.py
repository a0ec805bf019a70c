"""Made-up jobs, and shortcuts for putting them on the board."""

import time

from aggregator.job import Job
from aggregator.store.write import Write


def make_job(id, **fields):
    defaults = {
        "source": "board",
        "title": f"Role {id}",
        "company": "Acme",
        "url": f"https://jobs.example/{id}",
        "created_at": int(time.time()),
    }
    return Job(source_id=str(id), **defaults | fields)


async def save(store, *jobs, announce=False, keep=100_000):
    write = Write(store)
    for job in jobs:
        write.save(job, announce=announce)
    await write.commit(keep)


async def close(store, *jobs):
    write = Write(store)
    for job in jobs:
        write.remove(job.ref, "employer")
    await write.commit(100_000)
