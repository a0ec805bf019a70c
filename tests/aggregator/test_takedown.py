import pytest

from aggregator.manual import submit
from aggregator.takedown import UnknownTarget, hide, unhide
from sources.durations import DAY
from sources.posting import Posting

SCAM = {"title": "Envelope stuffer", "company": "Quick Riches Ltd", "location": "Leeds"}


@pytest.mark.parametrize(
    "what",
    ["acme:1", "board:7", "https://scam.example/j/5/?utm_source=x", "company:quick riches"],
)
async def test_a_hidden_job_stays_down_with_its_copies_until_unhidden(wire, feed, employer, what):
    await wire.fetch(feed, employer)
    employer.add(1, link="https://scam.example/j/5", **SCAM)
    employer.add(2)
    feed.add(7, **SCAM)
    await wire.fetch(employer, feed)

    assert [job.ref for job in await hide(wire.store, what, wire.now)] == ["acme:1"]
    employer.items["1"]["description"] = feed.items["7"]["description"] = "edited"
    wire.keep += 1
    await wire.fetch(employer, feed)
    assert await wire.shown() == await wire.queued() == ["acme:2"]

    [job] = await unhide(wire.store, what, wire.now)
    assert "edited" in job.description
    assert (sorted(await wire.shown()), await wire.queued()) == (["acme:1", "acme:2"], ["acme:2"])


async def test_a_hidden_company_has_no_later_jobs(wire, feed):
    await wire.fetch(feed)
    await hide(wire.store, "company:Quick Riches", wire.now)
    feed.add(7, **SCAM)
    await wire.fetch(feed)
    assert await wire.shown() == await wire.queued() == []


async def test_a_job_that_closed_while_hidden_does_not_come_back(wire, employer):
    employer.add(1)
    employer.add(2)
    await wire.fetch(employer)
    await hide(wire.store, "acme:1", wire.now)
    employer.remove(1)
    await wire.fetch(employer)
    assert await unhide(wire.store, "acme:1", wire.now) == []


async def test_a_mistyped_target_is_refused(wire):
    with pytest.raises(UnknownTarget, match="SOURCE:ID"):
        await hide(wire.store, "acme:404", wire.now)
    with pytest.raises(UnknownTarget, match="not hidden"):
        await unhide(wire.store, "company:Acme", wire.now)


async def test_a_hidden_job_stays_down_when_a_filter_parts_its_copies(wire, feed, employer):
    employer.add(1, **SCAM)
    feed.add(7, **SCAM)
    await wire.fetch(employer, feed)
    await hide(wire.store, "acme:1", wire.now)
    for wire.filter in ("cook", ""):
        await wire.fetch(feed, employer)
    assert await wire.shown() == []
    await unhide(wire.store, "acme:1", wire.now)
    assert len(await wire.shown()) == 1


async def test_a_job_is_hidden_by_its_listed_id_after_its_first_copy_is_forgotten(
    wire, feed, employer
):
    feed.add(7, **SCAM)
    employer.add(1, **SCAM)
    await wire.fetch(feed, employer)
    for id in (8, 9, 10):
        feed.items.clear()
        feed.add(id)
        await wire.fetch(feed, employer, after=100 * DAY)
    assert [job.ref for job in await hide(wire.store, "board:7", wire.now)] == ["board:7"]


async def test_old_submissions_are_forgotten(wire, redis):
    for n in range(6):
        posting = Posting(id=str(n), title=f"Role {n}", url=f"http://127.0.0.1/{n}")
        await submit(wire.store, wire.plan(), posting, wire.now)
        await wire.fetch(after=100 * DAY)
    assert sorted(redis.hkeys("seen:manual")) == sorted(
        ref[-1] for ref in redis.hkeys("jobs:closed")
    )
    assert redis.hlen("seen:manual") == 2


async def test_hiding_by_id_reads_no_other_job(wire, feed, redis):
    feed.add(1)
    feed.add(2)
    await wire.fetch(feed)
    redis.set("job:board:2", "unreadable")
    assert [job.ref for job in await hide(wire.store, "board:1", wire.now)] == ["board:1"]
