import signal

import pytest

from aggregator.store import StoreError, client
from aggregator.store.checks import warnings
from aggregator.store.client import NoReplica
from aggregator.store.connect import open_store
from aggregator.store.script import Script
from aggregator.store.settings import StoreSettings
from tests.support.redis_groups import SentinelGroup, replicas_of
from tests.support.servers import eventually


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "record.lua"
    path.write_text('return redis.call("SADD", "records", args.name)')
    return Script(path)


@pytest.fixture
def group(tmp_path):
    with SentinelGroup(tmp_path, down_after=60) as started:
        yield started


async def test_a_lone_server_needs_no_replica(store, record):
    assert await store.run_durably(record, name="a") == 1


@pytest.mark.parametrize("through_sentinel", [True, False])
async def test_a_durable_write_is_on_a_replica(group, record, monkeypatch, through_sentinel):
    primary, *replicas = group.servers
    url = group.url if through_sentinel else primary.url
    async with open_store(StoreSettings(url=url)) as store:
        assert await store.run_durably(record, name="a") == 1
        assert any(replica.client().sismember("records", "a") for replica in replicas)

        monkeypatch.setattr(client, "REPLICA_TIMEOUT", 0.05)
        for replica in replicas:
            replica.process.send_signal(signal.SIGSTOP)
        for _ in range(2):  # the second run writes nothing, and must still wait for the first
            with pytest.raises(StoreError, match="confirmed"):
                await store.run_durably(record, name="b")
            await store.redis.connection_pool.disconnect()


async def test_under_sentinel_nothing_is_recorded_without_a_replica(group, record):
    primary, *replicas = group.servers
    for server in (*replicas, group.sentinels[0]):
        server.kill()
    eventually(lambda: replicas_of(primary) == 0)
    async with open_store(StoreSettings(url=group.url)) as store:
        with pytest.raises(NoReplica):
            await store.run_durably(record, name="a")
        assert "no replica" in (await warnings(store))[0]
    async with open_store(StoreSettings(url=group.url, wait_for_replica=False)) as store:
        assert await store.run_durably(record, name="a") == 1

    with pytest.raises(StoreError, match=r"redis\+sentinel://"):
        async with open_store(StoreSettings(url=group.sentinels[1].url)):
            pass


async def test_sentinels_have_a_password_of_their_own(group):
    group.servers[0].client().config_set("requirepass", "data")
    for sentinel in group.sentinels:
        sentinel.client().execute_command("ACL", "SETUSER", "default", "resetpass", ">watch")
    url = group.url.replace("//", "//:data@")
    with pytest.raises(StoreError, match="sentinel_password"):
        async with open_store(StoreSettings(url=url)):
            pass
    async with open_store(StoreSettings(url=f"{url}/1?sentinel_password=watch")) as store:
        assert await store.redis.get("format") == "1"
