"""A board that a test can edit, and the aggregator following it on a clock that the test turns."""

import hashlib
from datetime import UTC, datetime
from email.utils import formatdate
from html import escape

from aggregator.fetching.fetcher import open_fetcher
from aggregator.fetching.plan import Plan, adopt
from aggregator.prune import prune
from aggregator.store.jobs import newest_jobs
from sources.settings import Source
from tests.support.servers import Reply


class Feed:
    """RSS with an ETag. `items` maps ids to elements, and `reply` overrides everything."""

    type = "feed"

    def __init__(self, server, name="board", **settings):
        self.name = name
        self.settings = {"url": f"{server.url}/{name}", **settings}
        self.items = {}
        self.reply = None
        self.requests = []
        self.bodies_sent = 0
        self._site = server.url
        server.routes[f"/{name}"] = self._answer
        server.routes["/apply"] = "the job's page"

    def add(self, id, at=None, **elements):
        link = f"{self._site}/apply?board={self.name}&id={id}"
        usual = {"title": f"Role {id}", "company": f"{self.name} Ltd", "link": link}
        self.items[str(id)] = usual | elements | {"at": at}

    def remove(self, *ids):
        for id in ids:
            del self.items[str(id)]

    def body(self):
        def item(id, at, **elements):
            elements |= {"guid": id} | ({"pubDate": formatdate(at)} if at else {})
            return "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in elements.items())

        items = "".join(f"<item>{item(id, **each)}</item>" for id, each in self.items.items())
        return f'<rss version="2.0"><channel><title>Jobs</title>{items}</channel></rss>'

    def source(self):
        return Source(name=self.name, type=self.type, **self.settings)

    def toml(self, **keys):
        table = {"name": self.name, "type": self.type} | self.settings | keys
        lines = [f"{key} = {str(v).lower() if v is True else repr(v)}" for key, v in table.items()]
        return "\n".join(["", "[[sources]]", *lines, ""])

    def _answer(self, request):
        self.requests.append(request)
        if self.reply is not None:
            return self.reply(request) if callable(self.reply) else self.reply
        body = self.body()
        etag = f'"{hashlib.sha256(repr(body).encode()).hexdigest()[:16]}"'
        if request.headers["If-None-Match"] == etag:
            return Reply(status=304)
        self.bodies_sent += 1
        return Reply(body, headers={"ETag": etag})


class EmployerBoard(Feed):
    """The same, as Greenhouse sends it."""

    type = "greenhouse"

    def body(self):
        def job(id, at, title, company, link, location="", description=""):
            return {
                "id": id,
                "title": title,
                "company_name": company,
                "absolute_url": link,
                "location": {"name": location},
                "content": escape(description),
                "first_published": at and datetime.fromtimestamp(at, UTC).isoformat(),
            }

        return {"jobs": [job(id, **each) for id, each in self.items.items()]}


class Aggregator:
    def __init__(self, store, now):
        self.store = store
        self.now = now
        self.keep = 300
        self.filter = ""
        self.feeds = []

    def plan(self):
        sources = {feed.name: feed.source() for feed in self.feeds}
        return Plan(sources=sources, keep=self.keep, filter=self.filter)

    async def fetch(self, *feeds, after=60, force=True):
        """Let `after` seconds pass, fetch in turn and prune. Returns the last fetch's report."""
        self.now += after
        self.feeds += [feed for feed in feeds if feed not in self.feeds]
        plan, report = self.plan(), None
        await adopt(self.store, plan, self.now)
        async with open_fetcher(self.store, lambda: self.now) as fetcher:
            for feed in feeds:
                report = await fetcher.fetch(plan, feed.name, None if force else self.now)
        await prune(self.store, plan, self.now)
        return report

    async def jobs(self):
        return [job async for job in newest_jobs(self.store)]

    async def shown(self):
        return [job.ref for job in await self.jobs()]

    async def queued(self):
        keys = await self.store.redis.lrange("jobs:new", 0, -1)
        return [key.removeprefix("job:") for key in keys]
