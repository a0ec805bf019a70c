"""A daemon meets each kind of trouble, says what it is, and carries on once it has passed."""

import resource
import sys

import pytest

from tests.support.servers import RedisServer, eventually

needs_prlimit = pytest.mark.skipif(sys.platform != "linux", reason="limits another process")


def start_daemon(site, **store):
    site.use(every="1s", **store)
    daemon = site.jobwire.start("run")
    eventually(lambda: len(site.boards.fetched_at["board-0"]) > 1)
    return daemon


def says(daemon, words):
    return eventually(lambda: words in daemon.log.read_text())


def ends_well(site, daemon, title):
    eventually(lambda: site.times_posted(title))
    daemon.terminate()
    assert daemon.wait() == 0
    assert "Traceback" not in daemon.log.read_text()
    assert len(site.slack.posts) == 1
    assert len(site.jobwire.jobs()) == 2


def test_out_of_memory_then_read_only_then_restarting(site, tmp_path):
    with RedisServer(tmp_path, "--appendonly", "yes", "--appendfsync", "always") as server:
        daemon, redis = start_daemon(site, url=server.url), server.client()
        redis.config_set("maxmemory", 1)
        title = site.add()
        assert "out of memory" in site.jobwire("fetch", "--force", exits=1).stderr
        says(daemon, "out of memory")

        redis.replicaof("127.0.0.1", server.port)  # itself, so it never has a primary
        redis.config_set("maxmemory", 0)
        assert "read-only" in site.jobwire("fetch", "--force", exits=1).stderr
        assert len(site.jobwire.jobs()) == 1

        server.kill()
        assert "unreachable" in site.jobwire("status", exits=1).stderr
        server.start()
        ends_well(site, daemon, title)


@needs_prlimit
def test_a_full_disk_under_the_private_server(site):
    daemon = start_daemon(site)
    server = int((site.jobwire.folder / "data/run/pid").read_text())
    (log,) = site.jobwire.folder.glob("data/appendonlydir/*.incr.aof")
    # A limit on file size stands in for a full disk. It ends with the process that has it.
    limit = log.stat().st_size + 10_000
    resource.prlimit(server, resource.RLIMIT_FSIZE, (limit, limit))
    title = site.add(description="Words. " * 5000)
    says(daemon, "is full")
    ends_well(site, daemon, title)


def test_a_full_disk_under_a_shared_server(site, tmp_path):
    with RedisServer(tmp_path, "--appendonly", "yes") as server:
        site.use(url=server.url)
        site.jobwire("fetch")
        # A failed snapshot stops writes just as a failed append does, and spares the process.
        (tmp_path / "dump.rdb").mkdir()
        redis = server.client()
        redis.config_set("save", "3600 1")
        redis.bgsave()
        eventually(lambda: redis.info()["rdb_last_bgsave_status"] == "err")
        title = site.add()
        assert "disk" in site.jobwire("fetch", "--force", exits=1).stderr
        site.jobwire("backup", "board.backup")

        redis.config_set("save", "")
        site.jobwire("fetch", "--force")
        site.jobwire("publish")
        assert site.times_posted(title) == 1
