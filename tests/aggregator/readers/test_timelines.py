import asyncio
import time

import pytest

from aggregator.readers import accounts, follows, lua, posts, timelines, topics, worker
from aggregator.readers.errors import Refused
from aggregator.readers.matching import Matching
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.timelines import fan_out, read_timeline
from aggregator.readers.topics import Topic
from tests.support.jobs import close, make_job, save
from tests.support.readers import join, pages, timeline

SETTINGS = ReaderSettings()
NOW = int(time.time())


async def post(store, user, settings=SETTINGS, **more):
    return await posts.create_post(store, settings, user, "hello", NOW, **more)


async def author_with_followers(store, count):
    author, *fans = await join(store, *(f"reader{number}" for number in range(count + 1)))
    for fan in fans:
        await follows.follow_reader(store, fan, author, NOW)
    return author, fans


async def test_a_post_is_stored_once_under_the_documented_keys(store, redis):
    author, [fan] = await author_with_followers(store, 1)
    id = await post(store, author)
    await worker.drain(store, SETTINGS)
    assert redis.hgetall(f"post:{id}") == {"user_id": author, "time": str(NOW), "body": "hello"}
    assert redis.mget("next_user_id", "next_post_id") == ["2", "1"]
    for name in (f"posts:{author}", f"posts:{fan}", "timeline"):
        assert redis.lrange(name, 0, -1) == [id]
    assert redis.zrange(f"followers:{author}", 0, -1) == [fan]
    assert redis.zrange(f"following:{fan}", 0, -1) == [author]
    assert redis.hgetall("users") == {"reader0": author, "reader1": fan}
    assert redis.zrange("users_by_time", 0, -1) == ["reader0", "reader1"]


async def test_an_interrupted_fan_out_resumes_and_misses_nobody(store, redis):
    author, fans = await author_with_followers(store, 600)
    id = await post(store, author)
    assert await fan_out(store)
    assert 0 < sum(redis.llen(f"posts:{fan}") for fan in fans) < len(fans)
    assert await timeline(store, home=fans[0]) == [id]  # not yet pushed, but merged

    for fan in fans[10], fans[-10]:
        await follows.unfollow(store, fan, author)
    fans = [fan for fan in fans if fan not in (fans[10], fans[-10])]
    fans += await join(store, "late")
    await follows.follow_reader(store, fans[-1], author, NOW - 1000)
    await asyncio.gather(worker.drain(store, SETTINGS), worker.drain(store, SETTINGS))
    assert all(redis.lrange(f"posts:{fan}", 0, -1) == [id] for fan in fans)
    assert not redis.exists("readers:tasks", "readers:merged")


async def test_nothing_is_pushed_above_the_limit_and_lists_catch_up_below_it(store, redis):
    settings = ReaderSettings(fan_out_limit=2)
    author, fans = await author_with_followers(store, 3)
    first = await post(store, author, settings)
    await worker.drain(store, settings)
    assert not redis.exists(f"posts:{fans[0]}")
    assert await timeline(store, home=fans[0]) == [first]

    await follows.unfollow(store, fans[2], author)
    second = await post(store, author, settings)
    await worker.drain(store, settings)
    assert redis.lrange(f"posts:{fans[0]}", 0, -1) == [second, first]
    assert not redis.exists("readers:merged")


async def test_lists_are_capped_and_home_goes_on_past_its_list(store, redis):
    author, [fan] = await author_with_followers(store, 1)
    ids = [await post(store, author) for _ in range(1010)][::-1]
    await worker.drain(store, SETTINGS)
    assert redis.lrange("timeline", 0, -1) == await timeline(store) == ids[:1000]
    assert redis.lrange(f"posts:{fan}", 0, -1) == ids[: lua.HOME_LENGTH]
    assert await timeline(store, home=fan) == ids


async def test_new_and_deleted_posts_do_not_shift_the_next_page(store):
    [user] = await join(store, "solo")
    ids = [await post(store, user) for _ in range(4)]
    first = await read_timeline(store, home=user, size=2)
    await post(store, user)
    await posts.delete_post(store, ids[2], author=user)
    second = await read_timeline(store, home=user, size=2, before=first.older)
    assert ([item.id for item in second.items], second.older) == ([ids[1], ids[0]], None)


async def test_a_search_is_matched_once_per_job_however_it_is_spelled(store, monkeypatch):
    users = await join(store, "a", "b", "c")
    for user, spelling in zip(users, ["rust", " RUST ", '"Rust"'], strict=True):
        await follows.follow_topic(store, SETTINGS, user, Topic.search(spelling), NOW)
    tried, real = [], topics.matcher
    monkeypatch.setattr(
        topics, "matcher", lambda *args: lambda query: tried.append(query) or real(*args)(query)
    )
    await save(store, make_job(1, title="Rust developer"))
    matching = Matching(store, SETTINGS)
    await asyncio.gather(matching.follow_changes("one"), matching.follow_changes("other"))
    assert len(tried) == 1
    assert [await timeline(store, home=user) for user in users] == [["board:1"]] * 3


async def test_jobs_of_one_second_page_without_loss_whatever_their_ids(store):
    [user] = await join(store, "solo")
    ids = ["a@1", "12", "é x:y", "@", *range(100, 160)]
    await save(store, *(make_job(id, company="ACME Ltd", created_at=NOW) for id in ids))
    await follows.follow_topic(store, SETTINGS, user, Topic.company("Acme"), NOW)
    await worker.drain(store, SETTINGS)
    assert await timeline(store, home=user) == sorted((f"board:{id}" for id in ids), reverse=True)


@pytest.mark.parametrize("limit", [0, 1000])
async def test_closed_jobs_leave_no_gap_and_no_keys(store, redis, limit):
    [user] = await join(store, "solo")
    topic = Topic.company("Acme")
    await follows.follow_topic(store, SETTINGS, user, topic, NOW)
    jobs = [make_job(id, created_at=NOW - id) for id in range(6)]
    await save(store, *jobs)
    await worker.drain(store, ReaderSettings(fan_out_limit=limit))
    await close(store, *jobs[:3])
    assert await pages(store, 2, home=user) == [["board:3", "board:4"], ["board:5"]]
    await close(store, *jobs[3:])
    await worker.drain(store, SETTINGS)
    assert not redis.exists("readers:filed", f"readers:items:{topic.id}")


async def test_a_post_outlives_the_job_it_is_about(store):
    [user] = await join(store, "solo")
    await save(store, job := make_job(1))
    id = await post(store, user, job=job.ref)
    assert [item.job for item in (await read_timeline(store, job=job.ref)).items] == [job]
    await close(store, job)
    assert [(item.id, item.job) for item in (await read_timeline(store)).items] == [(id, None)]
    with pytest.raises(Refused, match="no longer listed"):
        await post(store, user, job=job.ref)


async def test_rebuilding_restores_every_derived_key(store, redis):
    author, [fan] = await author_with_followers(store, 1)
    await follows.follow_topic(store, SETTINGS, fan, Topic.company("Acme"), NOW)
    await save(store, make_job(1, created_at=NOW - 5))
    ids = [await post(store, author) for _ in range(3)][::-1]
    await worker.drain(store, SETTINGS)
    redis.delete("timeline", "readers:filed", *redis.keys("posts:*"), *redis.keys("*:items:*"))
    redis.rpush(f"posts:{fan}", "999")
    await timelines.rebuild(store, SETTINGS)
    assert redis.lrange("timeline", 0, -1) == redis.lrange(f"posts:{fan}", 0, -2) == ids
    assert await timeline(store, home=fan) == [*ids, "board:1"]


async def test_the_worker_finishes_a_deletion_that_was_cut_short(store, redis):
    author, fans = await author_with_followers(store, 120)
    await save(store, job := make_job(1))
    await follows.follow_reader(store, author, fans[0], NOW)
    await follows.follow_topic(store, SETTINGS, author, Topic.search("role"), NOW)
    for _ in range(120):
        await post(store, author, ReaderSettings(fan_out_limit=0), job=job.ref)
    await follows.unfollow(store, fans[1], author)
    await follows.follow_reader(store, fans[1], author, NOW)  # which fills in the posts' ids
    assert not await store.run(lua.ERASE, user=author, home_length=lua.HOME_LENGTH)
    assert await timeline(store, home=fans[-1]) == await timeline(store) == []
    await worker.drain(store, SETTINGS)
    for pattern in ("post*", "follow*", "timeline", "readers:*:*", "readers:[tsml]*"):
        assert redis.keys(pattern) == []
    assert await accounts.create_account(store, "READER0", "hash", NOW) != author


async def test_a_banned_author_s_posts_do_not_slow_their_followers_pages(store, redis):
    author, [fan] = await author_with_followers(store, 1)
    for _ in range(200):
        await post(store, author, ReaderSettings(fan_out_limit=0))
    await accounts.ban(store, author)
    redis.config_resetstat()
    assert await timeline(store, home=fan) == []
    assert redis.info("stats")["total_commands_processed"] < 50


async def test_the_worker_carries_on_after_the_store_is_emptied(store, redis):
    stop = asyncio.Event()
    running = asyncio.create_task(worker.run(store, SETTINGS, stop))
    for id in (1, 2):
        redis.flushall()
        [user] = await join(store, "solo")
        await follows.follow_topic(store, SETTINGS, user, Topic.company("Acme"), NOW)
        await save(store, make_job(id))
        while await timeline(store, home=user) != [f"board:{id}"]:
            assert not running.done()
            await asyncio.sleep(0.02)
    stop.set()
    await running


async def test_limits_on_follows_and_posts_are_stated(store, monkeypatch):
    monkeypatch.setattr(follows, "MOST_READERS", 1)
    monkeypatch.setattr(follows, "MOST_TOPICS", 1)
    monkeypatch.setattr(posts, "MOST_POSTS", 1)
    a, b, c = await join(store, "a", "b", "c")
    for _ in range(2):
        await follows.follow_reader(store, a, b, NOW)
    with pytest.raises(Refused, match="up to 1 "):
        await follows.follow_reader(store, a, c, NOW)
    for user in a, b:
        await follows.follow_topic(store, SETTINGS, user, Topic.search("rust"), NOW)
    with pytest.raises(Refused, match="limit of 1 "):
        await follows.follow_topic(store, SETTINGS, c, Topic.search("go"), NOW)
    await post(store, a)
    with pytest.raises(Refused, match="the limit"):
        await post(store, a)
