"""Companies and saved searches: the things besides readers that can be followed."""

import logging
from collections.abc import Iterable, Sequence
from typing import Literal, Self

import msgspec
from msgspec import Struct

from aggregator.identity import company_key
from aggregator.job import Job
from aggregator.query import Query, QueryError, matcher, parse
from aggregator.readers.errors import Refused
from aggregator.readers.keys import ReaderKey
from aggregator.readers.text import plain
from aggregator.readers.tokens import digest
from aggregator.store.client import Store

LONGEST = 500

log = logging.getLogger(__name__)


class Topic(Struct, frozen=True):
    id: str  # the same for all spellings, so that their followers share one topic
    kind: Literal["company", "search"]
    text: str

    @classmethod
    def company(cls, name: str) -> Self:
        name = " ".join(plain(name).split())
        if len(name) > LONGEST or not (key := company_key(name)):
            raise Refused(f"A company's name needs 1 to {LONGEST} characters, with some letters.")
        return cls(f"c{digest(key)[:20]}", "company", name)

    @classmethod
    def search(cls, query: str) -> Self:
        try:
            text = str(parse(query))
        except QueryError as error:
            raise Refused(f"That search can't be followed: {error}.") from None
        if not 0 < len(text) <= LONGEST:
            raise Refused(f"A search to follow needs 1 to {LONGEST} characters.")
        return cls(f"s{digest(text)[:20]}", "search", text)


class TopicSet:
    """Topics made ready to be matched against many jobs."""

    def __init__(self, topics: Iterable[Topic]) -> None:
        self.ids: set[str] = set()
        self._companies: dict[str, str] = {}
        self._searches: dict[str, Query] = {}
        for topic in topics:
            self.ids.add(topic.id)
            if topic.kind == "company":
                self._companies[company_key(topic.text)] = topic.id
                continue
            try:
                self._searches[topic.id] = parse(topic.text)
            except QueryError as error:
                log.warning("A saved search is no longer valid, and matches nothing: %s", error)

    def matching(self, job: Job, now: float) -> list[str]:
        matches = matcher(job, now)
        ids = [id for id, query in self._searches.items() if matches(query)]
        if company := self._companies.get(company_key(job.company)):
            ids.append(company)
        return ids


_decode = msgspec.json.Decoder(Topic).decode


async def load_topics(store: Store, ids: Sequence[str]) -> list[Topic]:
    texts = await store.redis.hmget(store.key(ReaderKey.TOPICS), ids) if ids else []
    return [_decode(text) for text in texts if text]


async def followed_topics(store: Store) -> TopicSet:
    return TopicSet(map(_decode, await store.redis.hvals(store.key(ReaderKey.TOPICS))))
