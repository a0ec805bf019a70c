"""The one-off commands, as processes."""

import json
import threading
import time

from jobwire.workers import SOURCES_PER_PROCESS
from tests.support.fake_channels import FakeSlack
from tests.support.feeds import Feed
from tests.support.servers import Reply, WebServer, eventually, free_port


def test_one_failing_source_is_named_and_the_others_carry_on(jobwire, server, feed):
    broken = Feed(server, "broken")
    broken.reply = Reply("<!doctype html><title>Log in</title>")
    feed.add(1)
    feed.add(2, title="")
    jobwire.configure(broken.toml() + feed.toml())
    assert "broken" in jobwire("fetch", exits=1).stderr
    status = jobwire.status()
    assert status["jobs"] == 1
    assert [(bool(s["error"]), s["skipped"]) for s in status["sources"]] == [(True, 0), (False, 1)]
    assert status["sources"][0]["error"] in jobwire("status").stdout


def test_fetch_takes_only_what_is_due_or_named(jobwire, server, feed):
    other = Feed(server, "other")
    jobwire.configure(feed.toml() + other.toml())
    for arguments in ([], [], ["--force", "other"]):
        jobwire("fetch", *arguments)
    assert (len(feed.requests), len(other.requests), other.bodies_sent) == (1, 2, 1)
    assert "`other`" in jobwire("fetch", "othr", exits=2).stderr


def test_fetch_and_status_say_what_keep_cuts_and_prune_trims(jobwire, feed):
    for n in range(7):
        feed.add(n)
    jobwire.configure("[store]\nkeep = 4" + feed.toml())
    assert "cuts 3 more" in jobwire("fetch").stderr
    jobwire.configure("[store]\nkeep = 2" + feed.toml())
    jobwire("prune")
    assert "2 jobs on the board. keep = 2 cuts 5 more" in jobwire("status").stdout
    jobwire.configure("[store]\nkeep = 4" + feed.toml())
    assert "4 jobs on the board" in jobwire("fetch").stderr


def test_list_takes_a_query_and_a_limit(jobwire, feed):
    for n, title in enumerate(["Cook", "Head cook", "Baker \x9b31m"]):
        feed.add(n, at=time.time() - 100 + n, title=title)
    jobwire.configure(feed.toml())
    jobwire("fetch")
    assert [job["title"] for job in jobwire.jobs("cook", "--limit", 1)] == ["Head cook"]
    assert [job["title"] for job in jobwire.jobs("cook", "-head")] == ["Cook"]
    assert "\x9b" not in jobwire("list").stdout
    assert "(" in jobwire("list", "(cook", exits=2).stderr


def test_a_submitted_job_is_posted_and_hiding_it_deletes_the_post(jobwire, x):
    jobwire.configure(x.toml(min_gap="0s"))
    submit = ["submit", "https://acme.example/j/1", "--title", "Cook", "--company", "Acme"]
    ref = jobwire(*submit, "--location", "Oslo").stdout.strip()
    jobwire(*submit, "--location", "Oslo", "--salary", "€50k")
    jobwire("publish")
    [job] = jobwire.jobs()
    assert (job["source"], job["countries"], job["salary"]["min"]) == ("manual", ["NO"], 50_000)
    assert len(x.texts) == 1
    jobwire("hide", ref)
    assert (jobwire.jobs(), len(x.deleted)) == ([], 1)
    jobwire("unhide", ref)
    assert len(jobwire.jobs()) == 1
    assert "web address" in jobwire("submit", "javascript:x", *submit[2:], exits=2).stderr


def test_an_unreachable_redis_is_said_in_a_line(jobwire):
    jobwire.configure(f'[store]\nurl = "redis://:hush@127.0.0.1:{free_port()}"')
    [line] = jobwire("status", exits=1).stderr.splitlines()
    assert "unreachable" in line
    assert "hush" not in line


def test_without_a_network_one_line_points_to_the_demo(jobwire):
    # The tests' own guard refuses the look-ups, as a machine with no network would.
    source = '[[sources]]\nname = "{0}"\ntype = "feed"\nurl = "https://{0}.example/jobs"\n'
    jobwire.configure("".join(map(source.format, "abc")))
    assert jobwire("run", "--once", exits=1).stderr.count("scripts/run demo") == 1


def test_check_reports_bad_credentials_and_posts_nothing(jobwire, x):
    jobwire.configure(x.toml())
    assert "channel x: ok" in jobwire("check").stdout
    x.revoked = True
    assert "channel x: ok" not in jobwire("check", exits=1).stdout
    assert x.attempts == []


def test_a_dead_source_is_reported_once_on_the_chosen_channel(jobwire, feed):
    feed.reply = Reply(status=404)
    with FakeSlack() as slack:
        jobwire.configure('notify = "slack"' + feed.toml() + slack.toml())
        for _ in range(3):
            jobwire("fetch", "--force", exits=1)
        for _ in range(2):
            jobwire("run", "--once")
        [notice] = slack.texts
    assert "the source board has stopped answering" in notice


def test_logs_can_be_json(jobwire, feed):
    jobwire.configure(feed.toml())
    lines = jobwire("--log-format", "json", "fetch").stderr.splitlines()
    assert {json.loads(line)["level"] for line in lines} == {"info"}


def test_a_large_round_is_shared_between_processes_and_reported_as_one(jobwire, server):
    feeds = [Feed(server, f"board{n}") for n in range(60)]
    jobwire.configure("".join(feed.toml() for feed in feeds))
    jobwire("fetch")
    for n, feed in enumerate(feeds):
        feed.add("own")
        feed.add("shared", title="Cook", company="Acme", location="Oslo")
        feed.reply = Reply(status=500) if n < 2 else None
    result = jobwire("fetch", "--force", exits=1)
    assert "fetched 58 of 60 sources, 2 failed; 59 jobs" in result.stderr
    assert jobwire.status()["channels"][0]["queued"] == 59


def test_one_fetch_leaves_the_newest_though_closures_come_last(jobwire, server, feed, redis):
    closing = Feed(server, "closing", lists_all=True)
    for n in range(3):
        feed.add(n, at=time.time() - 900 + n)
        closing.add(n, at=time.time() - 100 + n)
    sources = feed.toml(every="1h") + closing.toml(every="1h")
    jobwire.configure("[store]\nkeep = 3" + sources)
    jobwire("fetch")
    closing.remove(0, 1)
    closing.reply = lambda request: time.sleep(0.3) or closing.body()
    jobwire("fetch", "--force")
    assert redis.zrange("jobs", 0, -1) == ["job:board:1", "job:board:2", "job:closing:2"]

    closing.reply = None
    jobwire.configure("[store]\nkeep = 1" + sources)
    jobwire("fetch", "board")
    assert redis.keys("job:*") == ["job:closing:2"]


def test_a_killed_fetch_leaves_no_worker_behind(jobwire, server, redis):
    released = threading.Event()
    feeds = [Feed(server, f"board{n}") for n in range(2 * SOURCES_PER_PROCESS)]
    for each in feeds:
        each.reply = lambda request: released.wait(60) and None
    jobwire.configure("".join(each.toml(timeout="5m") for each in feeds))
    alone = len(redis.client_list())
    fetch = jobwire.start("fetch")
    eventually(lambda: redis.hlen("sources:owners") == len(feeds))
    fetch.kill()
    try:
        eventually(lambda: len(redis.client_list()) <= alone, timeout=10)
    finally:
        released.set()
    assert "Traceback" not in fetch.log.read_text()


def test_expired_jobs_that_await_pruning_do_not_use_up_the_limit(jobwire, feed, redis):
    feed.add("old", at=time.time() - 60)
    feed.add("new", at=time.time())
    jobwire.configure(feed.toml())
    jobwire("fetch")
    redis.set("job:board:new", json.dumps(jobwire.jobs()[0] | {"expires_at": 1}))
    redis.zadd("jobs:ending", {"board:new": 1})
    assert [job["source_id"] for job in jobwire.jobs("--limit", 1)] == ["old"]


def test_a_target_that_can_name_no_job_is_bad_usage(jobwire):
    for command in ("hide", "announce"):
        assert "UTF-8" in jobwire(command, "acme:\udcff", exits=2).stderr
    assert "a job's URL" in jobwire("hide", "https:", exits=2).stderr
    jobwire("hide", "company:Scam")
    assert "company:scam" in jobwire("unhide", "company:Sacm", exits=2).stderr


def test_a_job_can_be_hidden_by_its_page_on_the_board(jobwire, feed):
    feed.add("a/1", at=time.time())
    jobwire.configure(feed.toml() + '[web]\nbase_url = "https://jobs.example/board"')
    jobwire("fetch")
    assert "Took down 0" in jobwire("hide", "https://other.example/jobs/board/a%2F1").stderr
    jobwire("hide", "https://jobs.example/board/jobs/board/a%2F1")
    assert jobwire.jobs() == []
    jobwire("unhide", "http://localhost:8080/jobs/board/a%2F1")
    assert len(jobwire.jobs()) == 1


def test_a_worker_can_report_more_than_its_pipe_holds(jobwire, server):
    feeds = [Feed(server, f"board{n}") for n in range(48)]
    for n in range(60_000):
        feeds[1].items[str(n)] = {"title": "a", "link": f"http://a.example/{n}", "at": None}
    jobwire.configure("".join(feed.toml() for feed in feeds))
    assert "board1: 60000 listed" in jobwire("fetch").stderr


def test_links_are_checked_on_private_addresses_only_where_a_source_is(jobwire, server, feed):
    jobwire.configure(feed.toml())
    with WebServer() as other:
        for title, site in {"Cook": server, "Baker": other}.items():
            jobwire("submit", f"{site.url}/gone", "--title", title, "--company", "Acme")
        [post] = jobwire("publish").stdout.splitlines()
    assert ("Baker" in post, other.requests) == (True, [])


def test_help_is_never_cut_short_and_h_asks_for_it(jobwire):
    for group in ([], ["posts"], ["readers"]):
        assert "...\n" not in jobwire(*group, "--help").stdout.split("Commands:")[1]
    assert jobwire("list", "-h").stdout.startswith("Usage:")


def test_a_config_without_sources_points_to_add(jobwire):
    assert "jobwire add" in jobwire("fetch").stderr


def test_check_finds_a_theme_that_would_stop_the_site(jobwire):
    jobwire.configure('[web]\ntemplates = "theme"')
    assert "no folder" in jobwire("check", exits=2).stderr
    assert "no folder" in jobwire("serve", "--port", 0, exits=2).stderr
    (jobwire.folder / "theme").mkdir()
    (jobwire.folder / "theme/base.html").write_text("{% block footer %}")
    assert "base.html, line 1" in jobwire("check", exits=2).stderr


def test_letters_that_the_locale_lacks_stop_no_output(jobwire):
    jobwire("submit", "http://localhost/1", "--title", "Cook 東京", "--company", "Acme")
    jobwire.env["PYTHONIOENCODING"] = "ascii"
    assert jobwire("publish").stdout.startswith("Cook ?? at Acme")
