"""When a job leaves the board, and when it must not."""

import pytest

from aggregator.store.jobs import is_closed
from sources.durations import DAY, HOUR, MINUTE
from tests.support.feeds import Feed
from tests.support.servers import Reply


async def test_a_job_that_its_employer_drops_leaves_the_board_and_the_queue(wire, employer, redis):
    employer.add(1)
    await wire.fetch(employer)
    employer.add(2)
    await wire.fetch(employer)
    employer.remove(2)
    await wire.fetch(employer)
    assert (await wire.shown(), await wire.queued()) == (["acme:1"], [])
    assert await is_closed(wire.store, "acme:2")
    assert redis.keys("job:*") == ["job:acme:1"]


@pytest.mark.parametrize(
    "reply",
    [Reply(status=404), Reply(status=503), Reply(""), Reply("<html>Log in</html>"), Reply("{[")],
)
async def test_a_failed_fetch_closes_nothing(wire, employer, reply):
    employer.add(1)
    await wire.fetch(employer)
    employer.reply = reply
    for _ in range(3):
        report = await wire.fetch(employer)
    assert report.state.error
    assert await wire.shown() == ["acme:1"]


async def test_a_missing_page_closes_nothing(wire, server):
    feed = Feed(server, lists_all=True, page_parameter="page")
    pages = {"1": "ab", "2": "cd", "3": ""}

    def page(request):
        ids = pages[request.query.get("page", "1")]
        feed.items.clear()
        for id in ids or "":
            feed.add(id)
        return Reply(status=503) if ids is None else feed.body()

    feed.reply = page
    await wire.fetch(feed)
    pages["2"] = None
    report = await wire.fetch(feed)
    assert report.state.error.startswith("incomplete: page 2")
    assert len(await wire.shown()) == 4


async def test_a_board_must_be_empty_twice_and_a_304_counts(wire, employer):
    employer.add(1)
    await wire.fetch(employer)
    employer.remove(1)
    await wire.fetch(employer)
    assert await wire.shown() == ["acme:1"]
    await wire.fetch(employer)
    assert (await wire.shown(), employer.bodies_sent) == ([], 2)


async def test_a_board_that_is_empty_now_and_then_loses_nothing(wire, employer):
    for _ in range(3):
        employer.add(1)
        await wire.fetch(employer)
        employer.remove(1)
        await wire.fetch(employer)
        assert await wire.shown() == ["acme:1"]


async def test_an_unreadable_item_is_still_listed(wire, employer):
    employer.add(1)
    employer.add(2)
    await wire.fetch(employer)
    employer.add(2, title="")
    report = await wire.fetch(employer)
    assert (report.state.skipped, len(await wire.shown())) == (1, 2)


async def test_a_closed_id_reopens_silently_unless_its_title_differs(wire, employer):
    for id, title in {1: "Clerk", 8: "Cook", 9: "Baker"}.items():
        employer.add(id, title=title)
    await wire.fetch(employer)
    opened = wire.now
    employer.remove(8, 9)
    await wire.fetch(employer)
    employer.add(8, title="Cook")
    employer.add(9, title="Driver")
    await wire.fetch(employer, after=60 * DAY)
    dates = {job.title: job.created_at for job in await wire.jobs()}
    assert dates == {"Clerk": opened, "Cook": opened, "Driver": wire.now}
    assert await wire.queued() == ["acme:9"]
    assert not await is_closed(wire.store, "acme:8")


async def test_a_job_that_leaves_a_window_ends_30_days_after_it_was_last_listed(wire, feed):
    feed.add("a")
    feed.add("b")
    await wire.fetch(feed)
    await wire.fetch(feed, after=50 * DAY)
    feed.remove("a")
    await wire.fetch(feed, after=DAY)
    await wire.fetch(feed, after=29 * DAY - 1)
    assert len(await wire.shown()) == 2
    await wire.fetch(feed, after=1)
    assert await wire.shown() == ["board:b"]
    assert await is_closed(wire.store, "board:a")


async def test_a_job_ends_at_its_expiry_date(wire, feed):
    feed.type = "weworkremotely"
    feed.add("soon", title="Acme: Cook", expires_at="Sat, 03 Jan 2026 00:00:00 +0000")
    feed.add("past", title="Acme: Baker", expires_at="Mon, 01 Dec 2025 00:00:00 +0000")
    await wire.fetch(feed)
    assert await wire.shown() == ["board:soon"]
    await wire.fetch(after=2 * DAY)
    assert await wire.shown() == []


async def test_the_jobs_of_a_window_that_is_dead_for_a_month_go_until_it_returns(wire, feed):
    feed.add("a")
    await wire.fetch(feed)
    feed.reply = Reply(status=404)
    for _ in range(3):
        assert await wire.shown() == ["board:a"]
        await wire.fetch(feed, after=11 * DAY)
    assert await wire.shown() == []
    feed.reply = None
    await wire.fetch(feed)
    assert (await wire.shown(), await wire.queued()) == (["board:a"], [])


async def test_a_source_that_no_config_names_for_an_hour_loses_its_jobs(wire, feed, redis):
    feed.add("a")
    await wire.fetch(feed)
    wire.feeds.clear()
    await wire.fetch(after=HOUR - MINUTE)
    assert await wire.shown() == ["board:a"]
    await wire.fetch(after=2 * MINUTE)
    assert (await wire.shown(), redis.hkeys("seen:board")) == ([], ["a"])
    await wire.fetch(feed)
    assert (await wire.shown(), await wire.queued()) == (["board:a"], [])
