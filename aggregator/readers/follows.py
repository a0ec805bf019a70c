"""Following readers, companies and searches."""

from aggregator.readers import lua
from aggregator.readers.errors import ACCOUNT_GONE, Refused
from aggregator.readers.keys import ReaderKey
from aggregator.readers.matching import Matching
from aggregator.readers.members import Member, load_members
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.topics import Topic
from aggregator.store.client import Store
from aggregator.store.values import to_json

MOST_READERS = 2000
MOST_INTERESTS = 200
MOST_TOPICS = 10_000  # on the whole board: every new job is matched against each search


async def follow_reader(store: Store, user: str, author: str, now: float) -> None:
    if user == author:
        raise Refused("Your own posts are always on your timeline.")
    await _follow(store, user, author, now, MOST_READERS, None)


async def follow_topic(
    store: Store, settings: ReaderSettings, user: str, topic: Topic, now: float
) -> None:
    if await _follow(store, user, topic.id, now, MOST_INTERESTS, to_json(topic)) == "first":
        await Matching(store, settings).fill_in(topic)


async def unfollow(store: Store, user: str, id: str) -> None:
    """`id` is a reader's or a topic's."""
    await store.run(lua.UNFOLLOW, user=user, topic=id, home_length=lua.HOME_LENGTH)


async def is_following(store: Store, user: str, author: str) -> bool:
    return await store.redis.zscore(store.key(ReaderKey.FOLLOWING, user), author) is not None


async def related_members(
    store: Store, user: str, relation: ReaderKey, count: int, skip: int = 0
) -> list[Member]:
    """Those in a reader's FOLLOWING or FOLLOWERS, the latest first."""
    ids = await store.redis.zrevrange(store.key(relation, user), skip, skip + count - 1)
    return await load_members(store, ids)


async def _follow(
    store: Store, user: str, topic: str, now: float, limit: int, json: str | None
) -> str:
    outcome: str = await store.run(
        lua.FOLLOW,
        user=user,
        topic=topic,
        json=json,
        now=now,
        limit=limit,
        topic_limit=MOST_TOPICS,
        home_length=lua.HOME_LENGTH,
    )
    refusals = {
        "gone": ACCOUNT_GONE,
        "limit": f"You can follow up to {limit:,} of these. Unfollow one first.",
        "topic_limit": f"This board is at its limit of {MOST_TOPICS:,} companies and searches.",
    }
    if outcome in refusals:
        raise Refused(refusals[outcome])
    return outcome
