"""Due times, back-off, validators, health and leases."""

import asyncio
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.fetching.fetcher import open_fetcher
from aggregator.fetching.health import DEAD_THOUGH_BUSY_AFTER, source_statuses
from aggregator.fetching.schedule import (
    CONDITIONAL_FETCHES,
    SourceState,
    pause_after,
    silence_sources,
)
from aggregator.store import leases
from aggregator.store.errors import STORE_FAILURES
from sources.durations import DAY, HOUR, MINUTE, Duration
from sources.listing import SourceError
from tests.support.servers import Reply


async def status(wire, feed):
    [found] = await source_statuses(wire.store, [feed.source()], wire.now)
    return found


async def test_a_source_is_fetched_only_when_due(wire, feed):
    feed.settings["every"] = Duration(HOUR)
    assert await wire.fetch(feed, force=False)
    assert not await wire.fetch(feed, force=False, after=HOUR - 1)
    assert await wire.fetch(feed, force=False, after=3 * MINUTE)


async def test_retry_after_is_obeyed(wire, feed):
    feed.reply = Reply(status=429, headers={"Retry-After": 5 * HOUR})
    await wire.fetch(feed)
    assert (await status(wire, feed)).next_fetch >= wire.now + 5 * HOUR


@given(st.integers(0, 10_000), st.floats(1, 7 * DAY), st.floats(0, 1))
def test_back_off_is_never_faster_than_the_interval_and_has_a_ceiling(failures, interval, luck):
    pause = pause_after(SourceState(failures=failures), interval, None, luck)
    assert interval <= pause <= max(interval, 6 * HOUR) + 2 * MINUTE
    assert pause <= pause_after(SourceState(failures=failures + 1), interval, None, luck)


def test_being_offline_causes_no_back_off():
    state = SourceState()
    for _ in range(50):
        state = state.after_failure(SourceError("no network", offline=True))
    assert state.failures == 0
    assert pause_after(state, DAY, None, 1) < MINUTE


async def test_a_plain_fetch_finds_what_a_lying_304_hides(wire, feed):
    def lie(request):
        if request.headers["If-Modified-Since"]:
            return Reply(status=304)
        return Reply(feed.body(), headers={"Last-Modified": "Sat, 01 Jan 2050 00:00:00 GMT"})

    feed.reply = lie
    await wire.fetch(feed)
    for id, fetches, after in [("b", CONDITIONAL_FETCHES + 1, MINUTE), ("c", 1, DAY)]:
        feed.add(id)
        for _ in range(fetches):
            assert f"board:{id}" not in await wire.queued()
            await wire.fetch(feed, after=after)
        assert f"board:{id}" in await wire.queued()


async def test_a_new_etag_is_sent_next_time(wire, feed):
    for etag in ('"a"', '"b"', '"b"'):
        feed.reply = Reply(feed.body(), headers={"ETag": etag})
        await wire.fetch(feed)
    assert [request.headers["If-None-Match"] for request in feed.requests] == [None, '"a"', '"b"']


async def test_a_source_that_fails_three_times_running_is_dead_until_it_answers(wire, feed):
    conditions = [(await status(wire, feed)).condition]
    for feed.reply in [*[Reply(status=404)] * 3, None]:
        await wire.fetch(feed)
        conditions.append((await status(wire, feed)).condition)
    assert conditions == ["waiting", "failing", "failing", "dead", "ok"]


async def test_a_source_that_asks_for_pauses_is_not_dead_until_that_is_all_it_does(wire, feed):
    feed.reply = Reply(status=429, headers={"Retry-After": HOUR})
    for _ in range(DEAD_THOUGH_BUSY_AFTER - 1):
        await wire.fetch(feed)
        assert (await status(wire, feed)).condition == "failing"
    await wire.fetch(feed)
    assert (await status(wire, feed)).condition == "dead"


async def test_having_been_busy_excuses_no_later_failure(wire, feed):
    busy = Reply(status=503, headers={"Retry-After": 0})
    for feed.reply in [busy, None, *[Reply(status=404)] * 3]:
        await wire.fetch(feed)
    assert (await status(wire, feed)).condition == "dead"


async def test_a_moved_source_is_flagged_without_its_secret(wire, feed, server):
    server.routes["/new"] = feed.body()
    feed.reply = Reply(status=301, headers={"Location": "/new?key=hush"})
    await wire.fetch(feed)
    found = await status(wire, feed)
    assert (found.condition, "/new" in found.note, "hush" in found.note) == ("moved", True, False)


async def test_a_source_that_empties_or_stops_changing_is_flagged_silent(wire, feed, employer):
    employer.add(1)
    for day in range(3):
        feed.add(day)
        await wire.fetch(feed, employer, after=DAY)
    employer.remove(1)
    assert (await status(wire, feed)).condition == "ok"
    await wire.fetch(feed, employer, after=11 * DAY)
    assert [(await status(wire, each)).condition for each in (feed, employer)] == ["silent"] * 2


async def test_a_lease_keeps_others_out_until_it_ends(store):
    lease = await leases.claim(store, "board", None, 300)
    with pytest.raises(leases.Busy):
        await leases.claim(store, "board", None, 300)
    await leases.renew(store, [lease], seconds=0)
    assert await leases.claim(store, "board", None, 300)


async def test_a_fetch_that_stalls_past_its_lease_cannot_undo_its_successor(wire, feed):
    await wire.fetch(feed)
    feed.add("a", title="Old title")
    stale, asked, resume = feed.body(), threading.Event(), threading.Event()
    feed.reply = lambda request: asked.set() or (resume.wait() and stale)
    async with open_fetcher(wire.store) as stalled:
        slow = asyncio.create_task(stalled.fetch(wire.plan(), "board", None))
        await asyncio.to_thread(asked.wait)
        await wire.store.redis.delete("sources:leases")
        feed.reply = None
        feed.add("a", title="New title")
        await wire.fetch(feed)
        resume.set()
        assert await slow is None
    assert [job.title for job in await wire.jobs()] == ["New title"]


async def test_turns_at_a_host_are_shared(store):
    waits = [await leases.reserve_host(store, "api.example", 1000, 0) for _ in range(3)]
    assert [round(wait, -3) for wait in waits] == [0, 1000, 2000]
    assert await leases.reserve_host(store, "other.example", 1000, 0) == 0


async def test_a_clock_that_is_put_back_neither_stalls_a_source_nor_silences_it(wire, feed):
    await wire.fetch(feed, after=400 * DAY)
    feed.add(1)
    await wire.fetch(feed, after=-400 * DAY, force=False)
    assert await wire.queued() == ["board:1"]


async def test_a_lease_from_before_the_servers_clock_was_put_back_is_void(wire, feed, redis):
    redis.zadd("sources:leases", {"board": redis.time()[0] + DAY})
    assert await wire.fetch(feed)


async def test_a_lease_is_let_go_after_a_store_failure(wire, feed, redis):
    wire.feeds = [feed]
    redis.set("seen:board", "another program's")
    async with open_fetcher(wire.store) as fetcher:
        with pytest.raises(STORE_FAILURES):
            await fetcher.fetch(wire.plan(), "board", None)
        redis.delete("seen:board")
        assert await fetcher.fetch(wire.plan(), "board", None)


async def test_silenced_sources_are_due_at_once(wire, feed):
    await wire.fetch(feed)
    await silence_sources(wire.store)
    assert (await wire.fetch(feed, force=False)).silent


async def test_a_source_that_was_offline_is_tried_at_the_next_start(wire, feed):
    feed.settings["url"] = "https://jobs.invalid/feed"
    for _ in range(2):
        assert (await wire.fetch(feed, after=1, force=False)).state.offline


async def test_a_key_in_an_address_that_has_moved_is_not_stored(wire, feed, server, redis):
    server.routes["/old"] = Reply(status=301, headers={"Location": "/board?key=hush"})
    feed.settings["url"] = f"{server.url}/old?key=hush"
    await wire.fetch(feed)
    report = await wire.fetch(feed, after=HOUR, force=False)
    assert report.state.validators.moved_to == f"{server.url}/board"
    assert [request.query for request in feed.requests] == [{"key": "hush"}] * 2
    assert "hush" not in redis.hget("sources", "board")
