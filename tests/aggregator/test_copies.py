"""One opening on several boards, through the store."""

import pytest

from aggregator.fetching.health import count_cut
from aggregator.job import Copy
from aggregator.store.jobs import is_closed
from sources.durations import DAY, HOUR
from tests.support.feeds import Feed

WELDER = {"title": "Welder", "company": "Acme Robotics", "location": "Bonn, Germany"}


async def test_a_copy_keeps_the_first_key_and_date_and_takes_the_employers_details(
    wire, feed, employer
):
    await wire.fetch(feed, employer)
    first_seen = wire.now
    copy = {"title": "Welder (Bonn)", "company": "Acme Robotics GmbH", "location": "Bonn"}
    feed.add(7, at=first_seen, salary="€50,000", **copy)
    await wire.fetch(feed)
    employer.add(1, at=wire.now, **WELDER)
    await wire.fetch(employer)
    [job] = await wire.jobs()
    assert (job.ref, job.created_at, job.title) == ("board:7", first_seen, "Welder")
    assert (job.url, job.salary.min) == (employer.items["1"]["link"], 50_000)
    assert Copy("board", feed.items["7"]["link"]) in job.also
    assert await wire.queued() == ["board:7"]


async def test_a_late_copy_of_a_pruned_job_is_not_announced(wire, feed, employer):
    wire.keep = 1
    employer.add(1, at=wire.now - DAY, **WELDER)
    employer.add(2, at=wire.now)
    await wire.fetch(feed, employer)
    feed.add(7, at=wire.now, **WELDER)
    await wire.fetch(feed)
    assert (await wire.shown(), await wire.queued()) == (["acme:2"], [])


async def test_when_the_employer_closes_a_job_its_copies_go_and_stay_gone(wire, feed, employer):
    feed.add(7, **WELDER)
    employer.add(1, **WELDER)
    employer.add(2)
    await wire.fetch(feed, employer)
    employer.remove(1)
    await wire.fetch(employer)
    feed.add(7, description="still advertised", **WELDER)
    await wire.fetch(feed)
    assert await wire.shown() == ["acme:2"]


async def test_a_job_outlives_its_first_copy_while_the_employer_lists_it(wire, feed, employer):
    feed.add(7, **WELDER)
    employer.add(1, **WELDER)
    await wire.fetch(feed, employer)
    feed.items.clear()
    for _ in range(3):
        await wire.fetch(feed, employer, after=20 * DAY)
    assert await wire.shown() == ["board:7"]


@pytest.mark.parametrize("order", ["ab", "ba"])
async def test_a_pruned_job_closes_only_when_the_last_board_drops_it(wire, server, order):
    wire.keep = 1
    boards = {name: Feed(server, name, lists_all=True) for name in "ab"}
    for name, board in boards.items():
        board.add(1, at=wire.now - DAY, **WELDER)
        board.add(2, at=wire.now, title=f"Cook {name}")
        await wire.fetch(board)
    assert "a:1" not in await wire.shown()
    closed = []
    for name in order:
        boards[name].remove(1)
        await wire.fetch(boards[name])
        closed.append(await is_closed(wire.store, "a:1"))
    assert closed == [False, True]


async def test_a_board_that_has_left_the_config_keeps_no_job_open(wire, server, feed):
    board = Feed(server, "all", lists_all=True)
    board.add(1, **WELDER)
    board.add(2)
    feed.add(7, **WELDER)
    await wire.fetch(board, feed)
    wire.feeds.remove(feed)
    await wire.fetch(after=2 * HOUR)
    board.remove(1)
    await wire.fetch(board)
    assert await is_closed(wire.store, "all:1")


async def test_a_guid_that_changes_under_one_link_is_one_job(wire, server):
    feed = Feed(server, lists_all=True)
    await wire.fetch(feed)
    feed.add("https://jobs.example/41-cook", title="Cook", link="https://jobs.example/apply/41")
    await wire.fetch(feed)
    feed.items.clear()
    feed.add(
        "https://jobs.example/41-head", title="Head Cook", link="https://jobs.example/apply/41"
    )
    await wire.fetch(feed)
    [job] = await wire.jobs()
    assert (job.title, job.also) == ("Head Cook", [])
    assert await wire.queued() == [job.ref] == ["board:https://jobs.example/41-cook"]


async def test_ids_listed_together_never_merge(wire, feed, employer):
    employer.add(1, **WELDER)
    for id in "ab":
        feed.add(id, link="https://board.example/", **WELDER)
    await wire.fetch(employer, feed)
    assert sorted(await wire.shown()) == ["acme:1", "board:b"]


async def test_ids_once_merged_part_when_they_are_listed_together(wire, feed):
    feed.add("a", **WELDER)
    await wire.fetch(feed)
    feed.remove("a")
    feed.add("b", **WELDER)
    await wire.fetch(feed)
    assert await wire.shown() == ["board:a"]
    feed.add("a", **WELDER)
    await wire.fetch(feed)
    links = {job.source_id: job.url for job in await wire.jobs()}
    assert links == {id: item["link"] for id, item in feed.items.items()}


async def test_one_id_on_two_sources_is_two_jobs(wire, feed, employer):
    feed.add(100, title="Nurse")
    employer.add(100, title="Welder")
    await wire.fetch(feed, employer)
    assert len(await wire.shown()) == 2


async def test_a_job_that_one_filter_drops_hides_no_wanted_copy(wire, feed, employer):
    feed.settings["filter"] = "cook"
    await wire.fetch(feed, employer)
    feed.add(7, **WELDER)
    employer.add(1, **WELDER)
    await wire.fetch(feed, employer)
    assert await wire.shown() == await wire.queued() == ["acme:1"]


async def test_a_filter_on_country_keeps_the_same_title_in_that_country(wire, employer):
    wire.filter = "country:Portugal"
    employer.add(1, title="SRE", location="Oslo")
    employer.add(2, title="SRE", location="Lisbon")
    await wire.fetch(employer)
    assert await wire.shown() == ["acme:2"]


@pytest.mark.parametrize("keep", [1, 5])
@pytest.mark.parametrize("order", [1, -1])
async def test_a_job_that_was_cut_comes_back_with_all_its_copies(wire, feed, employer, keep, order):
    wire.keep = keep
    feed.add(7, at=wire.now - DAY, salary="€50,000", **WELDER)
    feed.add(8, at=wire.now)
    employer.add(1, at=wire.now - DAY, **WELDER)
    await wire.fetch(feed, employer)
    wire.keep = 1
    await wire.fetch()
    wire.keep = 5
    await wire.fetch(*[feed, employer][::order])
    _, job = await wire.jobs()
    assert (job.ref, job.url, job.salary.min) == ("board:7", employer.items["1"]["link"], 50_000)


async def test_a_renamed_source_counts_and_refills_its_jobs(wire, server, redis):
    board = Feed(server, "old", lists_all=True)
    for n in range(4):
        board.add(n, at=wire.now - DAY + n)
    await wire.fetch(board)
    board.name = "new"
    await wire.fetch(board)
    wire.keep = 2
    assert (await wire.fetch(board)).state.open == {"old": 4}
    assert await count_cut(wire.store, 2) == 2
    await wire.fetch(board, after=2 * HOUR)
    assert await count_cut(wire.store, 2) == 2
    board.remove(3)
    await wire.fetch(board)
    assert (await wire.shown(), await wire.queued()) == (["old:2", "old:1"], [])
    assert redis.hlen("jobs:copies") == redis.hlen("jobs:sharers") == 2


async def test_a_pruned_announcement_outlives_its_first_copy(wire, server, employer, redis):
    feed, wire.keep = Feed(server, lists_all=True), 1
    feed.add(8, at=wire.now)
    await wire.fetch(feed, employer)
    feed.add(7, at=wire.now - DAY, **WELDER)
    employer.add(1, **WELDER)
    employer.add(2, at=wire.now - 30 * DAY)
    await wire.fetch(feed, employer)
    feed.remove(7)
    await wire.fetch(feed)
    assert await wire.queued() == ["board:7"]
    employer.remove(1)
    await wire.fetch(employer)
    assert (redis.keys("job:*"), redis.exists("jobs:copies", "jobs:sharers")) == (
        ["job:board:8"],
        0,
    )


async def test_a_reused_id_does_not_inherit_the_old_jobs_copies(wire, feed, employer):
    employer.add(1, **WELDER)
    employer.add(2)
    feed.add(7, **WELDER)
    await wire.fetch(employer, feed)
    employer.remove(1)
    await wire.fetch(employer)
    employer.add(1, title="Driver", link="http://127.0.0.1/driver")
    await wire.fetch(employer)
    before = await wire.jobs()
    feed.add(7, salary="€50,000", **WELDER)
    await wire.fetch(feed)
    assert await wire.jobs() == before
