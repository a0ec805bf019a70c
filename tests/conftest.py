import asyncio

import hypothesis
import pytest

from aggregator.store.connect import open_store
from aggregator.store.private import process
from aggregator.store.private.folder import Folder
from aggregator.store.settings import StoreSettings
from tests.support import loopback_only
from tests.support.feeds import Feed
from tests.support.program import Program
from tests.support.servers import RedisServer, WebServer

loopback_only.install()
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_private_server_is_left(tmp_path_factory):
    """A killed jobwire leaves its server for a next command, which a failed test may not run."""
    yield
    for lock in tmp_path_factory.getbasetemp().rglob("run/server.lock"):
        asyncio.run(process.stop(Folder(lock.parents[1])))


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis(redis_server):
    """A blocking client of an emptied server."""
    with redis_server.client() as client:
        client.flushall()
        yield client


@pytest.fixture
def redis_url(redis, redis_server):
    return redis_server.url


@pytest.fixture
async def store(redis_url):
    async with open_store(StoreSettings(url=redis_url)) as opened:
        yield opened


@pytest.fixture
def server():
    with WebServer() as started:
        yield started


@pytest.fixture
def feed(server):
    return Feed(server)


@pytest.fixture
def jobwire(tmp_path, redis_url):
    """The real command, in a folder of its own, on the test server."""
    with Program(tmp_path, REDIS_URL=redis_url) as program:
        yield program
