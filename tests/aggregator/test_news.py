"""What is announced, and with which date."""

import asyncio

from aggregator.fetching.schedule import silence_sources
from aggregator.store.client import Store
from sources.durations import DAY, HOUR
from sources.mapping import Fields
from tests.support.feeds import Feed
from tests.support.jobs import make_job, save
from tests.support.servers import Reply


def fill(feed, count, now):
    for n in range(count):
        feed.add(n, at=now - 10 * (count - n))


async def test_a_first_fetch_is_silent_and_the_next_announces_only_the_new_job(wire, feed):
    fill(feed, 300, wire.now)
    await wire.fetch(feed)
    assert await wire.queued() == []
    feed.add("new", at=wire.now)
    await wire.fetch(feed)
    assert await wire.queued() == ["board:new"]
    assert len(await wire.shown()) == 300


async def test_news_is_queued_oldest_first(wire, feed):
    await wire.fetch(feed)
    for id, age in {"b": 20, "c": 10, "a": 30}.items():
        feed.add(id, at=wire.now - age)
    await wire.fetch(feed)
    assert await wire.queued() == ["board:a", "board:b", "board:c"]


async def test_a_pruned_job_that_stays_listed_is_never_new_again(wire, feed):
    wire.keep = 1
    feed.add("a")
    await wire.fetch(feed)
    for day in range(20):
        feed.add("b", description=f"edit {day}")
        await wire.fetch(feed, after=10 * DAY)
    assert await wire.queued() == ["board:b"]


async def test_the_ledger_does_not_age_in_an_outage(wire, feed):
    feed.add("a")
    feed.add("b")
    await wire.fetch(feed)
    feed.remove("a")
    await wire.fetch(feed)
    feed.add("b", description="edited")
    await wire.fetch(feed, after=200 * DAY)
    feed.add("a")
    await wire.fetch(feed)
    assert (sorted(await wire.shown()), await wire.queued()) == (["board:a", "board:b"], [])


async def test_an_id_is_forgotten_90_days_after_it_was_last_listed(wire, feed, redis):
    feed.add("old", location="Oslo")
    await wire.fetch(feed)
    feed.items.clear()
    for month in range(6):
        feed.add("stays", description=str(month))
        await wire.fetch(feed, after=30 * DAY)
    assert redis.hkeys("seen:board") == ["stays"]
    assert "board:old" not in str(redis.hgetall("marks")) + str(redis.hgetall("jobs:closed"))


async def test_a_source_stays_silent_until_a_fetch_completes(wire, feed):
    feed.reply = Reply(status=503)
    await wire.fetch(feed)
    feed.reply = None
    fill(feed, 5, wire.now)
    await wire.fetch(feed)
    assert (len(await wire.shown()), await wire.queued()) == (5, [])


async def test_a_new_address_is_silent_again(wire, feed):
    await wire.fetch(feed)
    fill(feed, 5, wire.now)
    feed.settings["url"] += "?all=1"
    await wire.fetch(feed)
    assert (len(await wire.shown()), await wire.queued()) == (5, [])


async def test_turning_on_paging_is_silent(wire, feed):
    feed.add("a")
    first_page = feed.body()
    feed.add("b")
    feed.reply = lambda request: feed.body() if request.query else first_page
    await wire.fetch(feed)
    feed.settings["page_parameter"] = "page"
    await wire.fetch(feed)
    assert (len(await wire.shown()), await wire.queued()) == (2, [])


async def test_a_new_mapping_is_silent_only_if_it_lists_other_jobs(wire, feed):
    jobs = [{"id": n, "title": f"Role {n}", "url": f"https://a.example/{n}"} for n in range(4)]
    feed.type, feed.reply = "json", Reply({"jobs": jobs[:1]})
    await wire.fetch(feed)
    feed.reply = Reply({"jobs": jobs[:2], "all": jobs})
    for fields in (Fields(salary="pay"), Fields(items="all")):
        feed.settings["fields"] = fields
        await wire.fetch(feed)
    assert (len(await wire.shown()), await wire.queued()) == (4, ["board:1"])


async def test_a_job_that_links_to_the_careers_page_is_news_once(wire, feed):
    item = "<item><title>{}</title><link>https://acme.example/careers/</link></item>"
    for titles in (["Cook"], ["Cook", "Baker"], ["Baker"], ["Welder"]):
        feed.reply = f"<rss><channel>{''.join(map(item.format, titles))}</channel></rss>"
        await wire.fetch(feed)
    titles = {job.ref: job.title for job in await wire.jobs()}
    assert sorted(titles.values()) == ["Baker", "Cook", "Welder"]
    assert [titles[ref] for ref in await wire.queued()] == ["Baker", "Welder"]


async def test_silenced_sources_announce_nothing_once(wire, feed):
    await wire.fetch(feed)
    await silence_sources(wire.store)
    for id in "ab":
        feed.add(id)
        await wire.fetch(feed)
    assert await wire.queued() == ["board:b"]


async def test_news_may_be_a_week_older_than_the_previous_fetch(wire, feed):
    await wire.fetch(feed)
    feed.add("late", at=wire.now - 6 * DAY)
    feed.add("stale", at=wire.now - 8 * DAY)
    await wire.fetch(feed, after=20 * DAY)
    assert await wire.queued() == ["board:late"]
    assert len(await wire.shown()) == 2


async def test_a_future_date_holds_no_place_at_the_top(wire, feed):
    feed.add("a", at=4_070_908_800)
    await wire.fetch(feed)
    feed.add("b", at=wire.now + HOUR)
    await wire.fetch(feed, after=HOUR)
    assert await wire.shown() == ["board:b", "board:a"]
    assert await wire.queued() == ["board:b"]


async def test_an_edit_shows_but_keeps_its_date_and_announces_nothing(wire, feed):
    published = wire.now
    feed.add("a", at=published)
    await wire.fetch(feed)
    feed.add("a", at=published + 80 * DAY, title="Head cook")
    await wire.fetch(feed, after=80 * DAY)
    [job] = await wire.jobs()
    assert (job.title, job.created_at, await wire.queued()) == ("Head cook", published, [])


async def test_a_creation_date_only_dates_a_first_import(wire, server):
    lever = Feed(server, "lever")
    lever.type = "lever"
    drafted = wire.now - 100 * DAY

    def posting(id):
        url = f"https://jobs.example/{id}"
        return {"id": id, "text": id, "hostedUrl": url, "createdAt": drafted * 1000}

    for ids in ("a", "ab"):
        lever.reply = Reply([posting(id) for id in ids])
        await wire.fetch(lever)
    assert [job.created_at for job in await wire.jobs()] == [wire.now, drafted]
    assert await wire.queued() == ["lever:b"]


async def test_a_job_that_a_filter_once_dropped_is_not_news_later(wire, feed):
    wire.filter = "cook"
    await wire.fetch(feed)
    feed.add("a", title="Cook")
    feed.add("b", title="Baker")
    await wire.fetch(feed)
    wire.filter = ""
    await wire.fetch(feed)
    assert (len(await wire.shown()), await wire.queued()) == (2, ["board:a"])


async def test_every_script_may_be_sent_twice(wire, feed, monkeypatch):
    once = Store.run

    async def twice(self, script, /, *bulk, **args):
        await once(self, script, *bulk, **args)
        return await once(self, script, *bulk, **args)

    monkeypatch.setattr(Store, "run", twice)
    await wire.fetch(feed)
    fill(feed, 250, wire.now)
    await wire.fetch(feed)
    assert await wire.queued() == [f"board:{n}" for n in range(250)]


async def test_two_processes_that_meet_one_opening_at_once_announce_it_once(wire, server):
    feeds = [Feed(server, name) for name in "abcd"]
    await wire.fetch(*feeds)
    for feed in feeds:
        for n in range(30):
            feed.add(n, company="Acme", location="Oslo")
    await asyncio.gather(*(wire.fetch(feed, after=0) for feed in feeds))
    assert len(await wire.queued()) == 30
    assert [len(job.also) for job in await wire.jobs()] == [3] * 30


async def test_the_queue_is_bounded_without_a_publisher(store, redis):
    for start in range(0, 10_005, 2001):
        await save(store, *map(make_job, range(start, start + 2001)), announce=True, keep=1)
    assert (redis.llen("jobs:new"), redis.get("jobs:overflow")) == (10_000, "5")
    assert redis.lindex("jobs:new", 0) == "job:board:5"
