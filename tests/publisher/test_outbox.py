"""Lanes, limits, leases and withdrawal, on a real Redis."""

import asyncio
import threading
import time
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from redis.exceptions import ConnectionError as StoreDown

from aggregator.hiding import company_term, ref_term
from aggregator.store.client import Store
from aggregator.store.errors import STORE_FAILURES
from publisher import aside
from publisher.admission import admit, announce
from publisher.keys import PublisherKey, Stage
from publisher.links import LinkChecks
from publisher.moves import Move
from publisher.notices import notify
from publisher.outbox import Outbox
from publisher.pace import Meter
from publisher.recovery import doubt_waiting
from publisher.rehearsal import rehearse
from publisher.roster import KEPT_FOR, enrol
from publisher.settings import ConsoleSettings
from sources.durations import DAY
from tests.support.fake_channels import FakeDiscord, FakeWebhook, FakeX
from tests.support.jobs import close, make_job, save
from tests.support.publishing import (
    counts,
    drain,
    hide,
    ids,
    on,
    publisher,
    queue,
    running,
    until,
)
from tests.support.servers import Reply

CONSOLE = ConsoleSettings(name="console")


def dump(redis):
    return {key: redis.dump(key) for key in redis.scan_iter()}


async def test_with_no_channels_posts_go_to_the_console(store, capsys):
    await queue(store, 1, location="Oslo")
    await queue(store, 2, company="")
    assert await drain(store)
    assert capsys.readouterr().out.splitlines() == [
        "Role 1 at Acme (Oslo) https://jobs.example/1",
        "Role 2 https://jobs.example/2",
    ]


@on(FakeDiscord)
async def test_one_employer_cannot_bury_another(store, fake):
    await queue(store, *range(200), company="Giant")
    await drain(store, fake.settings(max_per_day=3))
    await queue(store, "small", company="Corner Shop")
    await drain(store, fake.settings(max_per_day=5))
    assert ids(fake.texts) == ["0", "1", "2", "small", "3"]


@on(FakeDiscord)
async def test_a_post_that_awaits_a_retry_has_had_its_lanes_turn(store, fake):
    fake.faults.append(Reply(b"", 401))
    await queue(store, 1, 2, 3, company="Giant")
    await drain(store, fake.settings())
    await queue(store, "small", company="Corner Shop")
    foretold = [text async for text in rehearse(store, fake.settings(), time.time())]
    await drain(store, fake.settings())
    assert ids(fake.texts) == ids(foretold) == ["1", "small", "2", "3"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(["add", "add", "claim", "drop"]), st.integers(0, 8))))
async def test_lanes_behave_like_a_rotating_dict(store, steps):
    await store.redis.flushall()
    outbox, lanes, turn, served = Outbox(store, "c"), {}, 0, None
    for step, id in [*steps, *[("claim", 0)] * 10]:
        now, company = time.time(), f"Company{id % 3}"
        if step == "add":
            await queue(store, id, company=company)
            await admit(store, {"c": ""})
            if id not in lanes.setdefault(company, []):
                lanes[company].append(id)
        elif step == "drop":
            await outbox.unqueue([f"board:{id}"], None, now, now)
            if id in lanes.get(company, []):
                lanes[company].remove(id)
        elif claim := await outbox.claim(Stage.READY, turn, 9, now):
            company = served = next(iter(lanes))
            first, *lanes[company] = lanes.pop(company)
            assert claim.delivery.job.source_id == str(first)
            assert await outbox.settle(claim, Move(None, 0, claim.delivery, Meter()), now)
            turn += 1
        else:
            assert not lanes
        lanes = {company: lane for company, lane in lanes.items() if lane}
        if served in lanes:
            lanes[served] = lanes.pop(served)
        else:
            served = None
    assert set(await store.redis.keys("outbox:*")) <= {"outbox:state:c", "outbox:wake:c"}


async def test_each_channel_has_its_own_filter_and_failures(store, fake, capsys):
    fake.revoked = True
    cooks = ConsoleSettings(name="cooks", filter="cook")
    await queue(store, 1, title="Cook")
    await queue(store, 2)
    assert await counts(store, cooks) == {"queued": 1}
    assert not await drain(store, fake.settings(), cooks)
    assert capsys.readouterr().out == "Cook at Acme https://jobs.example/1\n"
    assert await counts(store, fake.settings()) == {"queued": 2}


@on(FakeDiscord)
async def test_limits_hold_across_publishers(store, fake):
    channel = fake.settings(min_gap="0.05s", max_per_day=6)
    await queue(store, *range(10))
    await asyncio.gather(*(drain(store, channel) for _ in range(3)))
    assert ids(fake.texts) == list("012345")
    times = [post.at for post in fake.posts]
    assert all(later - earlier >= 0.05 for earlier, later in pairwise(times))


async def test_a_doubt_that_comes_to_nothing_costs_no_gap(store, fake):
    fake.faults.append("drop before")
    await queue(store, 1, 2)
    assert await drain(store, fake.settings(min_gap="10m"))
    assert ids(fake.texts) == ["1"]


async def test_pruning_costs_no_announcement_and_leaves_no_json(store, capsys):
    await save(store, *(make_job(id, created_at=id) for id in range(5)), announce=True, keep=2)
    await drain(store)
    assert ids(capsys.readouterr().out.splitlines()) == list("01234")
    assert len(await store.redis.keys("job:*")) == 2


async def test_junk_in_the_queue_holds_up_nothing(store, capsys):
    await store.redis.set("job:board:bad", "[]")
    await store.redis.rpush("jobs:new", "job:board:dead", "junk", "job:board:bad")
    await queue(store, 1)
    assert await drain(store)
    assert ids(capsys.readouterr().out.splitlines()) == ["1"]


async def test_a_waiting_post_follows_its_job(store, capsys):
    closed, *_ = await queue(store, "closed", "hidden", "edited", "reused", created_at=5)
    await queue(store, "ended", expires_at=5)
    await admit(store, {"console": ""})
    await close(store, closed)
    await hide(store, ref_term("board:hidden"))
    await save(store, make_job("edited", title="Head cook", created_at=5))
    await save(store, make_job("reused", title="Driver", created_at=6))
    await drain(store)
    assert capsys.readouterr().out == "Head cook at Acme https://jobs.example/edited\n"
    assert await counts(store, CONSOLE) == {"sent": 1, "dropped": 4}


@on(FakeWebhook)
async def test_announcing_again_is_a_new_delivery_but_never_two_at_once(store, fake):
    await queue(store, 1)
    await admit(store, {"webhook": ""})
    for sent in (1, 2):
        assert await announce(store, "board:1")
        await drain(store, fake.settings())
        assert len(fake.posts) == sent
    assert not await announce(store, "board:2")


async def test_a_dead_link_is_checked_once_and_not_posted(store, capsys):
    asked = []

    async def link_is_gone(url):
        asked.append(url)
        return url.endswith("1")

    await queue(store, 1, 2)
    assert await drain(store, CONSOLE, ConsoleSettings(name="other"), link_is_gone=link_is_gone)
    assert ids(capsys.readouterr().out.splitlines()) == ["2", "2"]
    assert len(asked) == 2
    [post] = await aside.set_aside(store, ["console"])
    assert post.reason == "its link is gone"
    await aside.resend(store, [post], time.time())
    await drain(store, link_is_gone=link_is_gone)
    assert ids(capsys.readouterr().out.splitlines()) == ["1"]


async def test_old_posts_expire_even_on_a_channel_that_cannot_post(store, fake):
    await queue(store, 1, 2, 3)
    await drain(store, fake.settings(max_per_day=1))
    await drain(store, channel := fake.settings(max_per_day=1, max_age="0.000001s"))
    assert await counts(store, channel) == {"sent": 1, "expired": 2}
    second, third = await aside.set_aside(store, ["x"])
    assert await aside.dismiss(store, [second], time.time()) == 1
    assert await aside.resend(store, [second, third], time.time()) == 1
    await drain(store, fake.settings())
    assert ids(fake.texts) == ["1", "3"]
    assert await counts(store, channel) == {"sent": 2}


async def test_time_spent_with_no_publisher_counts_towards_max_age(store, capsys):
    await queue(store, 1, 2)
    await store.redis.zincrby("jobs:waiting", -4 * DAY, "board:1")
    assert ids([text async for text in rehearse(store, CONSOLE, time.time())]) == ["2"]
    await drain(store)
    assert ids(capsys.readouterr().out.splitlines()) == ["2"]
    assert await counts(store, CONSOLE) == {"sent": 1, "expired": 1}


async def test_what_is_set_aside_is_bounded_but_counted(store):
    await queue(store, *range(1010))
    await admit(store, {"console": ""})
    await drain(store, channel := ConsoleSettings(name="console", max_age=1e-6))
    assert await counts(store, channel) == {"expired": 1010}
    assert await store.redis.hlen("outbox:records:console") == 1000
    assert await store.redis.llen("outbox:wake:console") == 64
    await aside.dismiss(store, await aside.set_aside(store, ["console"]), time.time())
    assert await counts(store, channel) == {}


async def test_hiding_always_retracts_even_a_pruned_job_and_posts_nothing(store, fake):
    [closed] = await queue(store, 1)
    await queue(store, 2, company="Scam Ltd", created_at=1)
    await drain(store, fake.settings())
    await save(store, make_job(3), announce=True, keep=1)
    await close(store, closed)
    await hide(store, company_term("Scam"))
    assert await publisher(store, fake.settings(min_gap="10m")).retract()
    assert ids(fake.texts) == ["1"]


@on(FakeDiscord)
async def test_a_failed_deletion_is_tried_again(store, fake):
    await queue(store, 1)
    await drain(store, fake.settings())
    await hide(store, ref_term("board:1"))
    fake.routes[f"{fake.path}/messages/{fake.posts[0].id}"] = Reply(b"", 503)
    assert not await drain(store, fake.settings(), blocked=0.2, longest_pause=0.2, patience=0)
    fake.routes.clear()
    assert await drain(store, fake.settings())
    assert not fake.posts


@on(FakeDiscord)
async def test_a_job_hidden_while_its_post_is_on_the_way_is_retracted(store, redis, fake):
    def hide_now(request):
        redis.hset("hidden", ref_term("board:1"), "board:1")

    fake.on_post = hide_now
    await queue(store, 1)
    await drain(store, fake.settings())
    assert (len(fake.deleted), fake.posts) == (1, [])


@on(FakeDiscord)
async def test_the_daemon_posts_retracts_and_survives_an_emptied_store(store, fake):
    async with running(publisher(store, fake.settings(retract=True))):
        first, _ = await queue(store, 1, 2)
        await until(lambda: len(fake.posts) == 2)
        await close(store, first)
        await hide(store, ref_term("board:2"))
        await until(lambda: not fake.posts)
        await store.redis.flushall()
        await queue(store, 3)
        await until(lambda: fake.posts)
    assert ids(fake.texts) == ["3"]


@on(FakeDiscord)
@pytest.mark.parametrize("daemon", [True, False])
async def test_stopping_sees_a_post_through(store, fake, daemon):
    answer, stop = threading.Event(), asyncio.Event()
    fake.on_post = lambda request: answer.wait(30) and None
    await queue(store, 1, 2)
    started = publisher(store, fake.settings())
    task = asyncio.create_task(started.run(stop) if daemon else started.drain())
    await until(lambda: fake.attempts)
    stop.set() if daemon else task.cancel()
    answer.set()
    await asyncio.wait([task])
    assert await counts(store, fake.settings()) == {"sent": 1, "queued": 1}


@on(FakeX, FakeDiscord)
async def test_a_stalled_owner_cannot_overwrite_its_successor(store, fake):
    class Stalling(Store):
        async def run_durably(self, script, /, **args):
            recorded = await super().run_durably(script, **args)
            await self.redis.hset(self.key(PublisherKey.STATE, fake.type), "leased_until", 0)
            await drain(store, fake.settings())
            await asyncio.sleep(0.3)
            return recorded

    await queue(store, 1)
    await drain(Stalling(store.redis), fake.settings(), lease=0.5)
    recovers = isinstance(fake, FakeX)
    assert len(fake.attempts) == recovers
    assert await counts(store, fake.settings()) == {"sent" if recovers else "unknown": 1}


@on(FakeDiscord)
async def test_nothing_is_sent_or_doubted_when_its_record_is_not_confirmed(store, fake):
    class Unconfirmed(Store):
        async def run_durably(self, script, /, **args):
            await self.run(script, **args)
            raise StoreDown

    await queue(store, 1)
    with pytest.raises(StoreDown):
        await drain(Unconfirmed(store.redis), fake.settings())
    assert not fake.attempts
    assert await drain(store, fake.settings(max_per_day=1))
    assert len(fake.posts) == 1


@on(FakeDiscord)
async def test_every_script_is_safe_to_run_twice(store, fake):
    class Stuttering(Store):
        async def run(self, script, /, *bulk, **args):
            await super().run(script, *bulk, **args)
            return await super().run(script, *bulk, **args)

    twice, channel = Stuttering(store.redis, "{board}:"), fake.settings(retract=True)
    once = Store(store.redis, "{board}:")
    first, *_ = await queue(once, 1, 2, 3)
    await notify(twice, "discord", "dead:acme", "The source acme is dead")
    await drain(twice, channel)
    await close(once, first)
    await drain(twice, channel)
    assert await counts(once, channel) == {"sent": 4, "retracted": 1}
    assert len(fake.attempts) == 4
    assert not await store.redis.keys("outbox:*")


async def test_a_daemon_that_lacks_a_channel_still_queues_for_it(store, fake):
    cooks = fake.settings(filter="cook")
    await drain(store, cooks)
    await queue(store, 1, title="Cook")
    await queue(store, 2)
    await drain(store, CONSOLE)
    await drain(store, cooks)
    assert fake.texts == ["Cook at Acme https://jobs.example/1"]


async def test_a_channel_long_out_of_use_is_forgotten(store, fake):
    await queue(store, 1, 2)
    await drain(store, fake.settings(max_per_day=1))
    await enrol(store, [CONSOLE], time.time() + KEPT_FOR - 60)
    assert await counts(store, fake.settings()) == {"sent": 1, "queued": 1}
    await enrol(store, [CONSOLE], time.time() + KEPT_FOR + 60)
    assert await store.redis.keys("outbox:*") == ["outbox:channels"]


async def test_a_notice_is_sent_once_while_its_trouble_lasts(store, capsys):
    for _ in range(2):
        await notify(store, "console", "dead:acme", "The source\nacme is dead")
        await drain(store)
    assert capsys.readouterr().out == "The source acme is dead\n"


async def test_after_a_restore_all_that_waited_is_in_doubt(store, fake):
    fake.faults.append(Reply(b"", 401))
    await queue(store, 1, 2)
    await drain(store, fake.settings())
    await queue(store, 3)
    await doubt_waiting(store, [])
    await drain(store, fake.settings())
    assert not fake.posts
    assert await counts(store, fake.settings()) == {"unknown": 3}


async def test_a_dry_run_foretells_the_posts_and_changes_nothing(store, redis, fake):
    await queue(store, 1, 2, 3, company="Giant", title="C# @ ASP.NET " * 30)
    await admit(store, {"x": ""})
    await queue(store, 4, company="Corner Shop")
    before = dump(redis)
    texts = [text async for text in rehearse(store, fake.settings(), time.time())]
    assert (dump(redis), fake.requests) == (before, [])
    await drain(store, fake.settings())
    assert texts == fake.texts
    assert len(texts) == 4


@on(FakeDiscord)
async def test_a_full_store_records_the_post_on_its_way_and_starts_no_other(store, redis, fake):
    fake.on_post = lambda request: redis.config_set("maxmemory", 1) and None
    await queue(store, 1, 2)
    try:
        with pytest.raises(STORE_FAILURES):
            await drain(store, fake.settings())
    finally:
        redis.config_set("maxmemory", 0)
    assert await counts(store, fake.settings()) == {"sent": 1, "queued": 1}


async def test_a_large_daily_cap_holds(store, fake):
    await store.redis.zadd("outbox:recent:x", dict.fromkeys(map(str, range(19_998)), time.time()))
    await queue(store, 1, 2, 3)
    assert await drain(store, fake.settings(max_per_day=20_000))
    assert ids(fake.texts) == ["1", "2"]


async def test_a_host_that_hangs_is_given_less_time_but_still_asked(store, capsys):
    async def link_is_gone(url):
        await asyncio.sleep({"hangs": 600, "slow": 0.1, "gone": 0}[url.rpartition("/")[2]])
        return True

    await queue(store, "hangs", "slow", "gone")
    assert await drain(store, link_is_gone=link_is_gone, link_check=0.2)
    assert ids(capsys.readouterr().out.splitlines()) == ["hangs", "slow"]


async def test_a_link_check_that_the_store_failed_is_made_again():
    failures = [StoreDown]

    async def link_is_gone(url):
        if failures:
            raise failures.pop()
        return True

    links = LinkChecks(link_is_gone, patience=5)
    with pytest.raises(StoreDown):
        await links.is_gone("http://localhost/1")
    assert await links.is_gone("http://localhost/1")


@pytest.mark.parametrize(("ahead", "posts"), [(3600, 2), (400 * DAY, 3)])
async def test_a_clock_set_back_stops_no_channel(store, monkeypatch, capsys, ahead, posts):
    channel, real = ConsoleSettings(name="console", max_per_day=2), time.time
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: real() + ahead)
        await queue(store, 1)
        await drain(store, channel)
    await queue(store, 2, 3, 4)
    await drain(store, channel)
    assert len(capsys.readouterr().out.splitlines()) == posts


async def test_renaming_a_channel_says_what_it_leaves_behind(store, fake, caplog):
    await queue(store, 1, 2, 3)
    await drain(store, fake.settings(max_per_day=1))
    assert await drain(store, fake.settings(name="bird"))
    assert ids(fake.texts) == ["1"]
    assert "x is not in this config, and keeps 2 waiting posts" in caplog.text
