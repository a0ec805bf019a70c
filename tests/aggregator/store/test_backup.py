import asyncio

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aggregator.store import StoreError
from aggregator.store.backup import restore as restoring
from aggregator.store.backup import save as saving
from aggregator.store.backup.file import read_records
from aggregator.store.backup.restore import restore_backup
from aggregator.store.backup.save import save_backup
from aggregator.store.backup.scope import scope_of
from aggregator.store.changes import ChangesLost, changes_after, latest_change
from aggregator.store.client import Store
from aggregator.store.connect import open_store
from aggregator.store.errors import STORE_FAILURES, explain
from aggregator.store.jobs import newest_jobs
from aggregator.store.keys import Key
from aggregator.store.settings import StoreSettings
from tests.support.jobs import close, make_job, save
from tests.support.servers import RedisServer

SCOPE = scope_of([*Key, "extra:"], left_out=["extra:login:"])
READ = {
    "string": ["GET"],
    "hash": ["HGETALL"],
    "list": ["LRANGE", 0, -1],
    "set": ["SMEMBERS"],
    "zset": ["ZRANGE", 0, -1, "WITHSCORES"],
    "stream": ["XRANGE", "-", "+"],
}


def contents(redis):
    found = {}
    for key in redis.scan_iter(count=1000):
        command, *args = READ[redis.type(key)]
        found[key] = redis.execute_command(command, key, *args), redis.pexpiretime(key)
    found.pop("format", None)
    return found


async def titles(store):
    return {job.source_id: job.title async for job in newest_jobs(store)}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "board.backup"


@pytest.fixture
async def backed_up(store, path):
    await save(store, *(make_job(n) for n in range(5)), announce=True)
    assert await save_backup(store, SCOPE, path) == 5


async def test_every_type_comes_back_exactly(store, redis, path):
    await save(store, *(make_job(f"é:{n}\n") for n in range(450)), announce=True, keep=420)
    redis.zadd("extra:zset", {"a": 0.1 + 0.2, "b": float("inf"), "c": 1767225600123456})
    redis.hset("extra:hash", mapping={str(n): "" for n in range(1001)})
    redis.set("extra:lease", "x", ex=500)
    before = contents(redis)
    assert await save_backup(store, SCOPE, path) == 420
    assert contents(redis) == before
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]
    redis.flushall()
    await restore_backup(store, SCOPE, path)
    assert contents(redis) == before


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(prefixes=st.lists(st.text("a*?[]\\{}%:é", max_size=4), min_size=2, max_size=2), id=st.text())
async def test_any_prefix_to_any_other(store, redis, path, prefixes, id):
    source, target = (Store(store.redis, prefix) for prefix in prefixes)
    redis.flushall()
    await save(source, make_job(id), announce=True)
    await save_backup(source, SCOPE, path)
    redis.flushall()
    await restore_backup(target, SCOPE, path)
    assert list(await titles(target)) == [id]
    assert redis.lrange(target.key(Key.NEW), 0, -1) == [target.key(Key.JOB, f"board:{id}")]


async def test_from_redis_to_the_wheels_valkey(backed_up, store, path, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    async with open_store(StoreSettings(data_dir=tmp_path / "data")) as valkey:
        await restore_backup(valkey, SCOPE, path)
        await save_backup(valkey, SCOPE, path)
    await restore_backup(copy := Store(store.redis, "copy:"), SCOPE, path)
    assert await titles(copy) == await titles(store)


async def test_logins_and_neighbours_are_neither_saved_nor_replaced(store, redis, path):
    others = {"extra:login:bird": "hunter2", "cart:7": "hunter2", "other:jobs": "hunter2"}
    redis.mset(others)
    await save(store, make_job(1))
    await save_backup(store, SCOPE, path)
    assert "hunter2" not in path.read_text()
    await restore_backup(store, SCOPE, path, replace=True)
    assert redis.mget(others) == list(others.values())


@pytest.mark.parametrize("writes", [1, 2200])
async def test_writes_during_the_copy_are_in_the_backup(
    backed_up, store, path, monkeypatch, writes
):
    copy_jobs = saving._copy_jobs

    async def copy_then_write(*args):
        monkeypatch.undo()
        names = await copy_jobs(*args)
        await save(store, make_job(0, title="Edited"), make_job("new"))
        for _ in range(writes):  # enough of them push the edit out of the changes stream
            await close(store, make_job(1))
        return names

    monkeypatch.setattr(saving, "_copy_jobs", copy_then_write)
    await save_backup(store, SCOPE, path)
    await restore_backup(copy := Store(store.redis, "copy:"), SCOPE, path)
    assert await titles(copy) == await titles(store)
    assert (await titles(copy))["0"] == "Edited"
    assert not await store.redis.exists("copy:job:board:1")


async def test_a_file_that_is_cut_or_changed_anywhere_is_refused(backed_up, store, redis, path):
    whole = path.read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(whole[:-1]) if byte == ord("\n")]
    spoiled = [whole[:size] for size in (*range(0, len(whole) - 1, 97), *line_ends)]
    spoiled += [whole.replace(b"Role 3", b"Role 4"), whole + whole, b"\xff\x00" * 900]
    before, writes = contents(redis), redis.info()["rdb_changes_since_last_save"]
    for data in spoiled:
        path.write_bytes(data)
        with pytest.raises(StoreError, match="cut off"):
            await restore_backup(store, SCOPE, path, replace=True)
    assert (contents(redis), redis.info()["rdb_changes_since_last_save"]) == (before, writes)


@pytest.mark.parametrize("field", ["jobwire_backup", "format"])
async def test_a_newer_file_is_refused(backed_up, path, field):
    path.write_text(path.read_text().replace(f'"{field}":1', f'"{field}":2', 1))
    with path.open("rb") as file, pytest.raises(StoreError, match="upgrade"):
        list(read_records(file))


async def test_only_when_asked_is_a_board_replaced_and_its_followers_told(backed_up, store, path):
    await save(store, make_job("later"))
    cursor = await latest_change(store)
    with pytest.raises(StoreError, match="not empty"):
        await restore_backup(store, SCOPE, path)
    assert "later" in await titles(store)
    await restore_backup(store, SCOPE, path, replace=True)
    assert not await store.redis.exists("job:board:later")
    with pytest.raises(ChangesLost):
        await changes_after(store, cursor)


async def test_a_daemon_that_fills_the_store_meanwhile_is_not_overwritten(backed_up, store, path):
    target = Store(store.redis, "copy:")
    with pytest.raises(StoreError, match="not empty"):
        await restore_backup(target, SCOPE, path, prepare=lambda _: save(target, make_job("live")))
    assert list(await titles(target)) == ["live"]
    assert await store.redis.keys("copy:restoring*") == []


async def test_a_stalled_restore_is_unseen_expires_and_is_overtaken(backed_up, store, redis, path):
    redis.flushall()
    staged, go_on = asyncio.Event(), asyncio.Event()

    async def stall(staging):
        assert len(await titles(staging)) == 5
        staged.set()
        await go_on.wait()

    stalled = asyncio.create_task(restore_backup(store, SCOPE, path, prepare=stall))
    await staged.wait()
    assert all(key.startswith("restoring") and at > 0 for key, (_, at) in contents(redis).items())
    await restore_backup(store, SCOPE, path)
    go_on.set()
    with pytest.raises(StoreError, match="took over"):
        await stalled
    assert redis.llen("jobs:new") == 5


async def test_each_step_may_be_sent_twice(backed_up, store, redis, path, monkeypatch):
    class Repeating(Store):
        async def run(self, script, /, *bulk, **args):
            await super().run(script, *bulk, **args)
            return await super().run(script, *bulk, **args)

    before = contents(redis)
    redis.flushall()
    monkeypatch.setattr(restoring, "_BATCH_CHARACTERS", 200)
    await restore_backup(Repeating(store.redis), SCOPE, path)
    assert contents(redis) == before


@pytest.mark.parametrize("policy", ["noeviction", "volatile-ttl"])
async def test_a_restore_that_does_not_fit_changes_nothing(store, path, tmp_path, policy):
    await save(store, *(make_job(n, description="x" * 8000) for n in range(1000)))
    await save_backup(store, SCOPE, path)
    with RedisServer(tmp_path, "--maxmemory", "6mb", "--maxmemory-policy", policy) as server:
        async with open_store(StoreSettings(url=server.url)) as small:
            await save(small, make_job("old"))
            with pytest.raises(STORE_FAILURES) as failure:
                await restore_backup(small, SCOPE, path, replace=True)
            assert "out of memory" in explain(failure.value)
            assert list(await titles(small)) == ["old"]
            assert await small.redis.keys("restoring*") == []
            assert await save_backup(small, SCOPE, tmp_path / "small.backup") == 1
