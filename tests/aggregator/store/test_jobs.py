from aggregator.store.jobs import newest_jobs


async def test_reading_the_board_misses_and_repeats_nothing_as_it_changes(wire, feed, redis):
    wire.keep = 2000
    for n in range(1200):
        feed.add(n, at=wire.now - 1000 + n // 7)
    await wire.fetch(feed)
    expected = redis.zrevrange("jobs", 0, -1)

    read = []
    async for job in newest_jobs(wire.store):
        if not read:
            redis.zrem("jobs", *expected[:3])
        read.append(f"job:{job.ref}")
    assert (len(read), read) == (1200, expected)
    assert len([job async for job in newest_jobs(wire.store, 600)]) == 600
