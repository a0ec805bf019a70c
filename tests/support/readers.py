"""Shortcuts for making readers and reading their timelines, without HTTP or Argon2."""

import time

from aggregator.job import Job
from aggregator.readers.accounts import create_account
from aggregator.readers.timelines import read_timeline


async def join(store, *names):
    return [await create_account(store, name, f"hash of {name}", time.time()) for name in names]


async def pages(store, size=30, **which):
    """A whole timeline, as the ids and refs on each of its pages."""
    found, before = [], None
    while not found or before is not None:
        page = await read_timeline(store, before=before, size=size, **which)
        found.append([item.ref if isinstance(item, Job) else item.id for item in page.items])
        before = page.older
    return found


async def timeline(store, **which):
    return [item for page in await pages(store, **which) for item in page]
