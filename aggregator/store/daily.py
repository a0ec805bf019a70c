"""How many jobs were posted on each day, for the site's chart."""

from datetime import UTC, datetime

from aggregator.store.client import Store
from aggregator.store.keys import Key
from sources.durations import DAY

CHARTED_FOR = 90 * DAY


def day_of(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).date().isoformat()


async def jobs_per_day(store: Store) -> dict[str, int]:
    days = await store.redis.hgetall(store.key(Key.DAILY))
    return {day: int(days[day]) for day in sorted(days)}


async def forget_old_days(store: Store, now: float) -> None:
    first = day_of(now - CHARTED_FOR)
    if old := [day for day in await store.redis.hkeys(store.key(Key.DAILY)) if day < first]:
        await store.redis.hdel(store.key(Key.DAILY), *old)
