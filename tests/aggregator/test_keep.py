"""The board holds exactly the newest `keep`, whatever happens."""

import asyncio
import random

import pytest

from aggregator.fetching.fetcher import open_fetcher
from aggregator.fetching.health import count_cut
from aggregator.fetching.plan import Plan, hold_keep
from tests.support.feeds import EmployerBoard


def fill(feed, count, now):
    for n in range(count):
        feed.add(n, at=now - 1000 + n, title=f"{'Cook' if n % 2 else 'Baker'} {n}")


async def ids(wire):
    return [int(job.source_id) for job in await wire.jobs()]


async def test_exactly_the_newest_are_stored(wire, feed, redis):
    fill(feed, 400, wire.now)
    await wire.fetch(feed)
    assert await ids(wire) == list(range(399, 99, -1))
    assert len(redis.keys("job:*")) == 300
    assert await count_cut(wire.store, 300) == 100
    await wire.fetch(feed)
    assert feed.bodies_sent == 1


async def test_undated_jobs_are_kept_in_the_order_listed(wire, feed):
    for n in range(400):
        feed.add(n)
    await wire.fetch(feed)
    assert sorted(await ids(wire)) == list(range(300))


async def test_pruning_costs_no_announcement(wire, feed, redis):
    wire.keep = 2
    await wire.fetch(feed)
    fill(feed, 5, wire.now)
    await wire.fetch(feed)
    assert await ids(wire) == [4, 3]
    assert redis.exists(*redis.lrange("jobs:new", 0, -1)) == 5


async def test_a_change_of_keep_or_filter_puts_the_board_right_silently(wire, feed):
    fill(feed, 10, wire.now)
    for wire.keep, wire.filter, expected in [
        (2, "", [9, 8]),
        (4, "", [9, 8, 7, 6]),
        (4, "cook", [9, 7, 5, 3]),
        (3, "", [9, 8, 7]),
    ]:
        await wire.fetch(feed, force=False)
        assert await ids(wire) == expected
    assert await wire.queued() == []


async def test_a_new_filter_also_judges_jobs_that_have_left_the_window(wire, feed):
    fill(feed, 4, wire.now)
    await wire.fetch(feed)
    feed.remove(0, 1)
    await wire.fetch(feed)
    wire.filter = "cook"
    await wire.fetch(feed)
    assert await ids(wire) == [3, 1]


async def test_a_filter_on_age_is_asked_again(wire, feed):
    wire.filter = "age:<2d"
    fill(feed, 1, wire.now)
    await wire.fetch(feed)
    assert await ids(wire) == [0]
    await wire.fetch(feed, after=3 * 86_400)
    assert await ids(wire) == []


async def test_another_source_fills_the_room_that_closures_leave(wire, feed, employer):
    wire.keep = 3
    fill(feed, 5, wire.now)
    for id in (50, 51):
        employer.add(id, at=wire.now)
    await wire.fetch(feed, employer)
    employer.remove(50)
    await wire.fetch(employer, feed)
    assert await ids(wire) == [51, 4, 3]
    await wire.fetch(feed)
    assert (feed.bodies_sent, await wire.queued()) == (2, [])


async def test_a_running_daemon_with_a_higher_keep_loses_nothing(wire, feed):
    wire.keep = 2
    fill(feed, 10, wire.now)
    await hold_keep(wire.store, Plan(sources={}, keep=5), wire.now)
    await wire.fetch(feed, after=1)
    assert len(await ids(wire)) == 5
    await wire.fetch(after=61)
    assert len(await ids(wire)) == 2


@pytest.mark.parametrize("seed", range(6))
async def test_any_history_gives_the_plainly_computed_board_and_queue(wire, server, redis, seed):
    chance = random.Random(seed)
    boards = [EmployerBoard(server, name) for name in "abc"]
    dates, closed, announced = {}, [], set()

    def wanted(item):
        return wire.filter in item["title"]

    for board in boards:
        dates[f"{board.name}:anchor"] = at = wire.now - 99_000 - len(dates)
        board.add("anchor", at=at, title="Cook")  # so that no board is ever empty
    await wire.fetch(*boards)
    for step in range(40):
        board, action = chance.choice(boards), chance.choice("aaaaccerkf")
        others = [id for id in board.items if id != "anchor"]
        if action == "a":
            ref = f"{board.name}:{step}"
            dates[ref] = wire.now - chance.randrange(50) * 1000 - step
            board.add(step, at=dates[ref], title=f"{chance.choice(['Cook', 'Baker'])} {step}")
            announced.add(ref)
        elif action == "c" and others:
            id = chance.choice(others)
            closed.append((board, id, board.items.pop(id)))
        elif action == "e" and others:
            board.items[chance.choice(others)]["description"] = f"edit {step}"
        elif action == "r" and closed:
            board, id, item = closed.pop()
            board.items[id] = item
        elif action == "k":
            wire.keep = chance.randrange(1, 9)
        elif action == "f":
            wire.filter = chance.choice(["", "Cook"])
        await wire.fetch(*boards, *boards)

        refs = [f"{b.name}:{id}" for b in boards for id, item in b.items.items() if wanted(item)]
        announced &= set(refs)
        shown, queued = await wire.shown(), await wire.queued()
        assert shown == sorted(refs, key=dates.get, reverse=True)[: wire.keep]
        assert sorted(queued) == sorted(announced)
        assert set(redis.keys("job:*")) == {f"job:{ref}" for ref in shown + queued}


@pytest.mark.parametrize("seed", range(4))
async def test_sources_that_refill_at_once_leave_the_newest(wire, server, seed):
    chance = random.Random(seed)
    boards = wire.feeds = [EmployerBoard(server, name) for name in "abcdef"]
    for age in range(120):
        chance.choice(boards).add(age, at=wire.now - age)
    for _ in range(6):
        wire.keep = chance.randrange(1, 60)
        for board in boards:
            board.remove(min(board.items, key=int))
        async with open_fetcher(wire.store, lambda: wire.now) as fetcher:
            for _ in range(2):
                await asyncio.gather(*(fetcher.fetch(wire.plan(), b.name, None) for b in boards))
        assert await ids(wire) == sorted(int(id) for b in boards for id in b.items)[: wire.keep]
