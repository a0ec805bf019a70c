import asyncio
import shutil
import signal
import subprocess

import pytest

from aggregator.store import StoreError, connect, locate, pool
from aggregator.store.checks import judge, warnings
from aggregator.store.connect import open_store
from aggregator.store.errors import STORE_FAILURES, explain
from aggregator.store.jobs import count_jobs
from aggregator.store.settings import StoreSettings
from tests.support.jobs import make_job, save
from tests.support.servers import RedisServer, free_port, until


@pytest.fixture
def own_server(tmp_path):
    with RedisServer(tmp_path, "--appendonly", "yes") as server:
        yield server


async def refusal(url, **options):
    with pytest.raises(STORE_FAILURES) as failure:
        async with open_store(StoreSettings(url=url), **options) as store:
            await save(store, make_job("refused"))
    return explain(failure.value)


async def test_hundreds_of_tasks_share_the_pool(store):
    await asyncio.gather(*(store.redis.incr("n") for _ in range(500)))
    assert await store.redis.get("n") == "500"
    assert (await store.redis.info())["connected_clients"] < 60


async def test_unreachable():
    message = await refusal(f"redis://:hunter2@127.0.0.1:{free_port()}")
    assert "unreachable" in message
    assert "hunter2" not in message


async def test_something_else_on_the_port(server):
    assert "Redis" in await refusal(server.url.replace("http", "redis"))


@pytest.mark.parametrize("patient", [False, True])
async def test_a_newer_format_is_refused(redis, redis_url, patient):
    redis.set("format", "2")
    assert "upgrade jobwire" in await refusal(redis_url, patient=patient)
    assert redis.keys() == ["format"]


async def test_a_daemon_keeps_checking_the_format(redis, redis_url, monkeypatch):
    monkeypatch.setattr(connect, "WATCH_EVERY", 0.01)
    async with open_store(StoreSettings(url=redis_url, prefix="a:"), patient=True) as store:
        redis.flushall()
        await until(lambda: store.redis.get("a:format"))
        redis.set("a:format", "2")
        with pytest.raises(StoreError, match="newer"):
            await until(lambda: count_jobs(store))


async def test_a_daemon_starts_before_its_server_and_outlives_a_restart(tmp_path):
    server = RedisServer(tmp_path, "--appendonly", "yes", "--appendfsync", "always")
    async with open_store(StoreSettings(url=server.url), patient=True) as store:
        with pytest.raises(STORE_FAILURES):
            await count_jobs(store)
        with server:
            await save(store, make_job(1))
        with server:
            assert await count_jobs(store) == 1
            assert await store.redis.get("format") == "1"


async def test_passwords_and_acl_users(own_server):
    with own_server.client() as admin:
        rules = "on >p@ss ~jobs:* +@all -@dangerous"
        admin.execute_command("ACL", "SETUSER", "board", *rules.split())
        admin.config_set("requirepass", "secret")
    host = f"127.0.0.1:{own_server.port}"
    for login in ("", ":hunter2@", "board:hunter2@"):
        message = await refusal(f"redis://{login}{host}", patient=True)
        assert "password" in message
        assert "hunter2" not in message
    assert "ACL" in await refusal(f"redis://board:p%40ss@{host}")
    async with open_store(StoreSettings(url=f"redis://board:p%40ss@{host}/2", prefix="jobs:")) as s:
        await save(s, make_job(1))
        assert "INFO" in (await warnings(s))[0]
    async with open_store(StoreSettings(url=f"redis://:secret@{host}/2", prefix="jobs:")) as s:
        assert await count_jobs(s) == 1


@pytest.mark.skipif(not shutil.which("redis-server"), reason="needs a server built with TLS")
async def test_tls_checks_the_certificate_and_its_name(tmp_path):
    cert, key, port = tmp_path / "cert.pem", tmp_path / "key.pem", free_port()
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    files = ["--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert]
    options = f"?ssl_ca_certs={cert}&ssl_certfile={cert}&ssl_keyfile={key}"
    with RedisServer(tmp_path, "--tls-port", str(port), *files):
        async with open_store(StoreSettings(url=f"rediss://127.0.0.1:{port}{options}")) as store:
            await save(store, make_job(1))
            assert await count_jobs(store) == 1
        assert "not trusted" in await refusal(f"rediss://127.0.0.1:{port}")
        assert "not trusted" in await refusal(f"rediss://localhost:{port}{options}")


@pytest.mark.parametrize(
    ("trouble", "cure", "words"),
    [
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "out of memory"),
        ("REPLICAOF 127.0.0.1 {unused}", "REPLICAOF NO ONE", "read-only"),
        ("CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0", "replicas"),
    ],
)
async def test_a_server_that_refuses_writes_can_be_read_and_recovers(
    own_server, trouble, cure, words
):
    settings = StoreSettings(url=own_server.url)
    async with open_store(settings) as store:
        await save(store, make_job(1))
        await store.redis.delete("format")
        await store.redis.execute_command(*trouble.format(unused=own_server.port).split())
        assert words in await refusal(own_server.url)
        async with open_store(settings) as reader:
            assert await count_jobs(reader) == 1
        await store.redis.execute_command(*cure.split())
        await save(store, make_job(2))
        assert await count_jobs(store) == 2


async def test_a_server_that_is_loading(tmp_path):
    slowly = ("--key-load-delay", "20000", "--loading-process-events-interval-bytes", "1024")
    server = RedisServer(tmp_path, *slowly, "--rdbcompression", "no")
    with server, server.client() as client:
        client.mset({str(n): "x" * 1024 for n in range(2000)})
        client.save()
    with server:
        assert "still loading" in await refusal(server.url)


async def test_a_failed_pipeline_repeats_none_of_its_arguments(store):
    for command in ("INCRBY", "UNKNOWN"):
        with pytest.raises(STORE_FAILURES) as failure:
            await store.redis.pipeline(False).execute_command(command, "a", "hunter2").execute()
        assert "hunter2" not in explain(failure.value)


async def test_warnings_come_from_the_servers_settings(own_server):
    async with open_store(StoreSettings(url=own_server.url)) as store:
        assert await warnings(store) == []
        await store.redis.config_set("maxmemory-policy", "allkeys-lru", "appendonly", "no")
        eviction, persistence = await warnings(store)
    assert "noeviction" in eviction
    assert "no persistence" in persistence


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"aof_enabled": 0, "save": "60 1"}, "last snapshot"),
        ({"aof_enabled": 1, "appendfsync": "no"}, "power cut"),
        ({"used_memory": 95, "maxmemory": 100}, "maxmemory"),
        ({"aof_last_write_status": "err"}, "disk"),
        ({"role": "slave"}, "replica"),
    ],
)
def test_each_risk_has_one_warning(facts, words):
    (warning,) = judge({"role": "master"} | facts)
    assert words in warning


@pytest.mark.parametrize("kind", ["shared", "private"])
async def test_no_cancellation_is_swallowed(redis_url, tmp_path, kind):
    """Or a daemon's endless loops would outlive its stop."""

    async def keep_reading(store):
        for _ in range(50):
            await store.redis.connection_pool.disconnect()
            await count_jobs(store)

    settings = StoreSettings(url=redis_url if kind == "shared" else "", data_dir=tmp_path)
    async with open_store(settings) as store:
        for steps in range(80):
            task = asyncio.create_task(keep_reading(store))
            for _ in range(steps):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task])
            assert task.cancelled()


async def test_a_frozen_server_times_out(own_server, monkeypatch):
    monkeypatch.setattr(pool, "REPLY_TIMEOUT", 0.5)
    monkeypatch.setattr(locate, "CONNECT_TIMEOUT", 0.5)
    async with open_store(StoreSettings(url=own_server.url)) as store:
        own_server.process.send_signal(signal.SIGSTOP)
        with pytest.raises(STORE_FAILURES, match="no answer"):
            await count_jobs(store)
        assert "unreachable" in await refusal(own_server.url)
        own_server.process.send_signal(signal.SIGCONT)
        assert await count_jobs(store) == 0
