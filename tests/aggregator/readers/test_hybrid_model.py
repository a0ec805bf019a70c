"""Whatever happens, in any order, the hybrid timeline equals a plainly computed one."""

import asyncio
from itertools import count

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from aggregator.readers import accounts, follows, lua, posts, timelines, worker
from aggregator.readers.matching import Matching
from aggregator.readers.settings import ReaderSettings
from aggregator.readers.topics import Topic
from aggregator.store.connect import open_store
from aggregator.store.settings import StoreSettings
from tests.support.jobs import close, make_job, save
from tests.support.readers import join, pages

LIST_LENGTH = 4
PAGE_SIZE = 2
START = 1_800_000_000
TOPICS = [
    (Topic.search("rust"), lambda job: "Rust" in job.title),
    (Topic.search("cook OR rust"), lambda job: "Rust" in job.title or "Cook" in job.title),
    (Topic.company("Acme"), lambda job: job.company == "Acme"),
]

reader, topic, job = st.integers(0, 3), st.integers(0, 2), st.integers(0, 5)
title, company = st.sampled_from(["Rust", "Cook", "Baker"]), st.sampled_from(["Acme", "Initech"])
seconds, limits = st.integers(0, 20), st.sampled_from([1, 0, 2, 100])
ARGUMENTS = {
    "follow": (reader, reader),
    "unfollow": (reader, reader),
    "post": (reader, seconds),
    "delete": (st.integers(0, 20),),
    "follow_topic": (reader, topic),
    "unfollow_topic": (reader, topic),
    "save_job": (job, title, company, seconds),
    "close_job": (job,),
    "prune": (),
    "ban": (reader,),
    "unban": (reader,),
    "leave": (reader,),
    "set_limit": (limits,),
    "fan_out": (),
    "rebuild": (),
    "lose_changes": (),
}
COMMON = ["post", "follow"] * 2 + ["follow_topic", "save_job", "fan_out", "set_limit"]
step = st.sampled_from([*COMMON * 4, *ARGUMENTS]).flatmap(
    lambda name: st.tuples(st.just(name), *ARGUMENTS[name])
)


class Board:
    """Does each step to the store, and to a model that has no lists, caps or limits."""

    def __init__(self, store, limit, users):
        self.store, self.settings, self.users = store, ReaderSettings(fan_out_limit=limit), users
        self.follows, self.banned, self.posts, self.jobs = set(), set(), {}, {}
        self.serial = count()

    async def follow(self, a, b):
        a, b = self.users[a], self.users[b]
        if a != b and not {a, b} & self.banned:
            await follows.follow_reader(self.store, a, b, START)
            self.follows.add((a, b))

    async def unfollow(self, a, b):
        await follows.unfollow(self.store, self.users[a], self.users[b])
        self.follows.discard((self.users[a], self.users[b]))

    async def follow_topic(self, a, number):
        if (user := self.users[a]) not in self.banned:
            await follows.follow_topic(self.store, self.settings, user, TOPICS[number][0], START)
            self.follows.add((user, number))

    async def unfollow_topic(self, a, number):
        await follows.unfollow(self.store, self.users[a], TOPICS[number][0].id)
        self.follows.discard((self.users[a], number))

    async def post(self, a, seconds):
        if (user := self.users[a]) not in self.banned:
            time = START + 10 * seconds
            id = await posts.create_post(self.store, self.settings, user, "hello", time)
            self.posts[id] = (user, time)

    async def delete(self, id):
        deleted = await posts.delete_post(self.store, str(id), author=None)
        assert deleted == bool(self.posts.pop(str(id), None))

    async def save_job(self, id, title, company, seconds):
        known = self.jobs.get(f"board:{id}")
        created_at = known.created_at if known else START + 10 * seconds + 1 + id
        job = make_job(id, title=title, company=company, created_at=created_at)
        self.jobs[job.ref] = job
        await save(self.store, job)
        await Matching(self.store, self.settings).follow_changes()

    async def close_job(self, id):
        if job := self.jobs.pop(f"board:{id}", None):
            await close(self.store, job)

    async def prune(self):
        await save(self.store, keep=2)
        newest = sorted(self.jobs.values(), key=lambda job: job.created_at)[-2:]
        self.jobs = {job.ref: job for job in newest}

    async def ban(self, a):
        await accounts.ban(self.store, self.users[a])
        self.banned.add(self.users[a])

    async def unban(self, a):
        await accounts.unban(self.store, self.users[a])
        self.banned.discard(self.users[a])

    async def leave(self, a):
        user = self.users[a]
        await accounts.delete_account(self.store, user)
        self.posts = {id: post for id, post in self.posts.items() if post[0] != user}
        [self.users[a]] = await join(self.store, f"again{next(self.serial)}")

    async def set_limit(self, limit):
        self.settings = ReaderSettings(fan_out_limit=limit)

    async def fan_out(self):
        """Once the work is done, only skipped topics are merged, and lists hold all the rest."""
        await worker.drain(self.store, self.settings)
        redis, key = self.store.redis, self.store.key
        merged = set(await redis.zrange(key("readers:merged"), 0, -1))
        assert merged == set(await redis.smembers(key("readers:skipped")))
        for user in self.users:
            pushed = await redis.lrange(key("posts:", user), 0, -1)
            for id, (author, _) in self.posts.items():
                if (user, author) in self.follows and author not in merged:
                    assert id in pushed or len(pushed) == LIST_LENGTH

    async def rebuild(self):
        await timelines.rebuild(self.store, self.settings)

    async def lose_changes(self):
        await self.store.redis.delete(self.store.key("changes"))

    def expected(self, user):
        dated = [
            (time, int(id), id)
            for id, (author, time) in self.posts.items()
            if author not in self.banned and (author == user or (user, author) in self.follows)
        ]
        wants = [test for number, (_, test) in enumerate(TOPICS) if (user, number) in self.follows]
        dated += [
            (job.created_at, 0, ref)
            for ref, job in self.jobs.items()
            if any(test(job) for test in wants)
        ]
        items = [item for *_, item in sorted(dated, reverse=True)]
        return [items[at : at + PAGE_SIZE] for at in range(0, len(items), PAGE_SIZE)] or [[]]

    async def check(self):
        for user in self.users:
            assert await pages(self.store, PAGE_SIZE, home=user) == self.expected(user)
            pushed = await self.store.redis.lrange(self.store.key("posts:", user), 0, -1)
            assert len(set(pushed)) == len(pushed) <= LIST_LENGTH


async def play(url, limit, steps):
    async with open_store(StoreSettings(url=url, prefix="{board}:")) as store:
        await store.redis.flushall()
        board = Board(store, limit, await join(store, "a", "b", "c", "d"))
        for name, *arguments in [*steps, ("fan_out",)]:
            await getattr(board, name)(*arguments)
            await board.check()


UP_AND_DOWN = [("follow", 1, 0), ("post", 0, 1), ("follow", 2, 0), ("post", 0, 2)]
UP_AND_DOWN += [("unfollow", 2, 0), ("post", 0, 3)]


# Shrinking such long runs takes minutes.
@settings(max_examples=30, phases=[Phase.explicit, Phase.generate])
@example(limit=1, steps=UP_AND_DOWN)
@given(limit=limits, steps=st.lists(step, min_size=40, max_size=70))
def test_the_hybrid_timeline_equals_the_plain_one(redis_server, limit, steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lua, "HOME_LENGTH", LIST_LENGTH)
        asyncio.run(play(redis_server.url, limit, steps))
