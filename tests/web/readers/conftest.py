"""A site with readers, and visitors who use its forms as a script would."""

from contextlib import AsyncExitStack
from dataclasses import replace

import pytest
from argon2 import PasswordHasher

from aggregator.readers import passwords
from aggregator.readers.settings import ReaderSettings
from tests.support.jobs import save
from tests.support.live_site import live_site, make_backend
from tests.support.readers import Guest


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "_HASHER", PasswordHasher(1, 8, 1))


@pytest.fixture
async def open_site(store, jobs):
    """Starts a site, and gives a function that makes guests of it, signed up if named."""
    await save(store, *jobs)
    async with AsyncExitStack() as stack:

        async def open_site(base_url="", **settings):
            backend = replace(make_backend(store), readers=ReaderSettings(enabled=True, **settings))
            site = await stack.enter_async_context(live_site(store, backend, base_url=base_url))

            async def guest(name=None):
                client = await stack.enter_async_context(Guest(site.base_url))
                if name:
                    assert (await client.enter("/signup", name)).url.path == "/home"
                return client

            return guest

        yield open_site


@pytest.fixture
async def guest(open_site):
    return await open_site()
