"""The whole pipeline, as a process."""

import signal
import threading
import time

import httpx
import lxml.html
import pytest

from jobwire.config import load_config
from jobwire.watch import ConfigWatch
from tests.support.feeds import Feed
from tests.support.servers import RedisServer, eventually, free_port, is_listening


@pytest.fixture
def port():
    return free_port()


def get(port, path="/"):
    eventually(lambda: is_listening(port))
    return httpx.get(f"http://127.0.0.1:{port}{path}", trust_env=False, timeout=30)


def jobs_on_page(port):
    links = lxml.html.fromstring(get(port).text).xpath("//a/@href")
    return {link for link in links if "jobs/" in link}


def stop(daemon, how=signal.SIGTERM):
    daemon.send_signal(how)
    assert daemon.wait(30) == 0
    assert "Traceback" not in daemon.log.read_text()


def fetched_again(feed):
    count = len(feed.requests)
    eventually(lambda: len(feed.requests) > count + 1)


def test_400_jobs_then_three_tweets_across_a_restart(jobwire, feed, x, redis, port):
    for n in range(400):
        feed.add(n, at=time.time() - 5000 + n)
    jobwire.configure(f"[web]\nport = {port}" + feed.toml(every="1s") + x.toml(min_gap="0s"))
    daemon = jobwire.start("run")
    eventually(lambda: redis.zcard("jobs") == 300 and len(jobs_on_page(port)) == 150)
    fetched_again(feed)
    assert (len(redis.keys("job:*")), x.texts) == (300, [])

    feed.add("a", at=time.time(), title="Cook", company="Acme", location="Oslo")
    eventually(lambda: x.texts)
    stop(daemon)
    feed.add("b", at=time.time())
    feed.add("c", at=time.time())
    daemon = jobwire.start("run")
    eventually(lambda: len(x.texts) >= 3)
    fetched_again(feed)
    assert 'jobwire_channel_sent_total{channel="x"} 3.0' in get(port, "/metrics").text
    stop(daemon, signal.SIGINT)
    assert x.texts[0] == f"Cook at Acme (Oslo) {feed.items['a']['link']}"
    assert (len(x.texts), len(redis.keys("job:*"))) == (3, 300)


def test_a_hanging_source_holds_up_neither_the_others_nor_the_stop(jobwire, server, feed, port):
    hanging, released = Feed(server, "hanging"), threading.Event()
    hanging.reply = lambda request: released.wait(60) and None
    jobwire.configure(f"[web]\nport = {port}" + hanging.toml(timeout="5m") + feed.toml(every="1s"))
    daemon = jobwire.start("run")
    fetched_again(feed)
    feed.add(1)
    eventually(lambda: "Role 1" in daemon.out.read_text())
    stop(daemon)
    released.set()


def test_edits_to_the_config_are_picked_up_unless_they_are_wrong(jobwire, server, feed, x, port):
    web, other = f"[web]\nport = {port}\n", Feed(server, "other")
    jobwire.configure(web + feed.toml(every="1s"))
    daemon = jobwire.start("run")
    eventually(lambda: feed.requests)

    jobwire.configure(web + "prot = 1")
    eventually(lambda: "keeping the old config" in daemon.log.read_text())
    fetched_again(feed)

    jobwire.configure(web + 'title = "Bakers"' + other.toml(every="1s") + x.toml())
    fetched_again(other)
    other.add(1)
    eventually(lambda: x.texts)
    assert "Bakers" in get(port).text
    stop(daemon)


def test_the_daemon_waits_for_redis_and_refills_an_emptied_one_silently(
    jobwire, feed, port, tmp_path
):
    redis_server = RedisServer(tmp_path)
    feed.add(1, at=time.time())
    store = f'[store]\nurl = "{redis_server.url}"\n[web]\nport = {port}'
    jobwire.configure(store + feed.toml())
    daemon = jobwire.start("run")
    eventually(lambda: "unreachable" in daemon.log.read_text())
    with redis_server, redis_server.client() as redis:
        eventually(lambda: redis.hlen("sources"))
        redis.flushall()
        eventually(lambda: redis.zcard("jobs") == 1)
        stop(daemon)
    assert daemon.out.read_text() == ""


def test_a_port_in_use_is_a_clear_error(jobwire, server):
    jobwire.configure(f"[web]\nport = {server.url.rpartition(':')[2]}")
    assert "another program is using it" in jobwire("run", exits=1).stderr


def test_the_demo_shows_and_announces_jobs_and_leaves_nothing(jobwire, redis, port, tmp_path):
    jobwire.configure("not a config")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    jobwire.env["TMPDIR"] = str(scratch)
    demo = jobwire.start("demo", "--port", port)
    eventually(lambda: demo.out.read_text() and len(jobs_on_page(port)) > 50)
    stop(demo, signal.SIGHUP)
    assert (redis.dbsize(), list(scratch.glob("jobwire-demo-*"))) == (0, [])


@pytest.mark.parametrize("command", ["run", "serve"])
def test_the_command_line_overrides_where_the_site_listens(jobwire, port, command):
    jobwire.configure('[web]\nhost = "127.0.0.2"\nport = 0')
    daemon = jobwire.start(command, "--host", "127.0.0.1", "--port", port)
    assert get(port).status_code == 200
    stop(daemon)


def test_the_site_stays_where_it_is_if_a_new_port_is_taken(jobwire, server, port):
    jobwire.configure(f"[web]\nport = {port}")
    daemon = jobwire.start("serve")
    get(port)
    jobwire.configure(f"[web]\nport = {server.url.rpartition(':')[2]}")
    eventually(lambda: "keeping the old [web]" in daemon.log.read_text())
    assert get(port).status_code == 200
    stop(daemon)


def test_an_edit_made_while_the_daemon_starts_is_not_missed(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text("")
    config = load_config(path)
    assert ConfigWatch(config).poll() is None
    path.write_text('filter = "cook"')
    assert ConfigWatch(config).poll().filter == "cook"
