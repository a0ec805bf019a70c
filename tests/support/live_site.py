"""The site on a real port, in the test's own event loop."""

import asyncio
from contextlib import asynccontextmanager

import httpx
import lxml.html

from aggregator.readers.settings import ReaderSettings
from aggregator.store.jobs import count_jobs
from sources.service import Service
from tests.support.servers import free_port, is_listening, until
from web.backend import Backend, PublicChannel, PublicSource, PublicStatus
from web.server import serve
from web.settings import WebSettings

SERVICES = {
    "acme": Service(every=60, label="Greenhouse", direct=True, syndicates=True),
    "remotive": Service(every=60, label="Remotive"),
}


def make_backend(store, jobs_per_day=None):
    async def status():
        return PublicStatus(
            jobs=await count_jobs(store),
            sources=[
                PublicSource(
                    name="acme", type="greenhouse", condition="ok", jobs=3, last_success=9
                ),
                PublicSource(name="old", type="feed", condition="dead", jobs=0, last_success=None),
            ],
            channels=[PublicChannel(name="bird", type="x", queued=2, sent=1234, blocked=True)],
            jobs_per_day=jobs_per_day or {},
        )

    async def metrics():
        return b"jobwire_jobs %d\n" % await count_jobs(store)

    return Backend(
        store=store,
        service_of=SERVICES.get,
        status=status,
        metrics=metrics,
        readers=ReaderSettings(),
    )


def titles(html):
    return lxml.html.fromstring(html).xpath("//li[@class='job']/h3/a/text()")


class Visitor(httpx.AsyncClient):
    async def page(self, path="/", **params):
        response = await self.get(path, params=params or None)
        assert response.status_code == 200
        return lxml.html.fromstring(response.text)

    async def titles(self, **params):
        return titles((await self.get("/", params=params)).text)

    async def sees(self, expected, **params):
        async def shown():
            return await self.titles(**params) == expected

        await until(shown)


@asynccontextmanager
async def live_site(store, backend=None, **settings):
    port, stop = free_port(), asyncio.Event()
    serving = asyncio.create_task(
        serve(WebSettings(port=port, **settings), backend or make_backend(store), stop)
    )

    async def started():
        return serving.done() or is_listening(port)

    try:
        await until(started)
        address = f"http://127.0.0.1:{port}"
        async with Visitor(base_url=address, trust_env=False, verify=False, timeout=40) as visitor:
            yield visitor
    finally:
        stop.set()
        await serving
