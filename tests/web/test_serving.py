import asyncio

import msgspec
import pytest

from aggregator.store.connect import open_store
from aggregator.store.settings import StoreSettings
from tests.support.jobs import close, make_job, save
from tests.support.live_site import live_site, make_backend
from tests.support.servers import RedisServer, until
from web import board
from web.errors import ListenError
from web.responses import HTML, Entry, Prepared, ResponseCache
from web.server import serve
from web.settings import WebSettings


async def test_pages_and_searches_follow_the_store(site, store, jobs):
    assert await site.titles(q="engineer") == ["Python Engineer", "Rust Engineer"]
    await save(store, make_job(4, title="Sound Engineer", created_at=jobs[0].created_at + 1))
    await save(store, msgspec.structs.replace(jobs[0], title="Python Developer"))
    await close(store, jobs[1])
    await site.sees(["Sound Engineer"], q="engineer")
    await site.sees(["Sound Engineer", "Python Developer", "Pâtissier"])


async def test_a_job_on_the_front_page_can_be_searched_for(site, store, monkeypatch):
    await site.page()
    monkeypatch.setattr(board, "_LONGEST_DELAY", 60)
    read, late = board.read_page, [make_job(5, title="Latecomer")]

    async def just_after_another_write(store, size):
        if late:
            await save(store, late.pop())
        return await read(store, size)

    monkeypatch.setattr(board, "read_page", just_after_another_write)
    await save(store, make_job(4))

    async def listed():
        return "Latecomer" in await site.titles()

    await until(listed)
    assert await site.titles(q="latecomer") == ["Latecomer"]


async def test_an_emptied_store_is_read_afresh(site, store):
    assert await site.titles(q="engineer")
    await store.redis.flushall()
    await save(store, make_job(9, title="Civil Engineer"))
    await site.sees(["Civil Engineer"], q="engineer")


async def test_the_front_page_comes_before_the_index_but_the_api_waits(store, monkeypatch):
    await save(store, *(make_job(n, created_at=1000 + n) for n in range(700)))
    may_go_on, read = asyncio.Event(), board.open_jobs

    async def held_after_the_first_batch(store, refs):
        if "board:699" not in refs:
            await may_go_on.wait()
        return await read(store, refs)

    monkeypatch.setattr(board, "open_jobs", held_after_the_first_batch)
    async with live_site(store) as site:
        searching = asyncio.create_task(site.get("/api/jobs?q=role"))
        page = await site.page()
        assert len(page.cssselect(".job")) == 150
        assert "still being indexed" in page.text_content()
        may_go_on.set()
        assert (await searching).json()["total"] == 700


async def test_the_last_page_outlives_redis_and_the_site_recovers(tmp_path, jobs):
    with RedisServer(tmp_path) as redis:
        async with open_store(StoreSettings(url=redis.url)) as store:
            await save(store, *jobs)
            async with live_site(store) as site:
                assert len(await site.titles()) == 3
                assert (await site.get("/healthz")).status_code == 200
                assert (await site.get("/metrics")).text == "jobwire_jobs 3\n"
                redis.kill()
                failing = await asyncio.gather(*map(site.get, ("/healthz", "/status", "/jobs/a/b")))
                assert [response.status_code for response in failing] == [503] * 3
                assert len(await site.titles()) == 3
                assert await site.titles(q="rust") == ["Rust Engineer"]
                for path in ("/rss", "/jobs/acme/1"):
                    assert "turbines" in (await site.get(path)).text
                redis.start()

                async def healthy():
                    return (await site.get("/healthz")).status_code == 200

                await until(healthy)
                await save(store, make_job(7))
                await site.sees(["Role 7"])


async def test_a_repeated_request_costs_no_call_to_the_store(site, store, monkeypatch):
    await site.page()
    first = await site.get("/sitemap.xml")
    monkeypatch.setattr(store.redis, "zrevrange", None)
    assert (await site.get("/sitemap.xml")).content == first.content


async def test_encodings_validators_and_security_headers(site):
    plain = await site.get("/static/site.css", headers={"Accept-Encoding": "identity"})
    for accepted, chosen in [("gzip, br", "br"), ("gzip, br;q=0", "gzip"), ("deflate", None)]:
        response = await site.get("/static/site.css", headers={"Accept-Encoding": accepted})
        assert response.headers.get("content-encoding") == chosen
        assert response.content == plain.content
    etag = (await site.get("/rss")).headers["etag"]
    unchanged = await site.get("/rss", headers={"If-None-Match": f'"other", {etag}'})
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    assert (await site.get("/rss?q=rust", headers={"If-None-Match": etag})).status_code == 200
    responses = [
        await site.get("/"),
        await site.head("/"),
        await site.post("/"),
        await site.get("/x"),
    ]
    assert [response.status_code for response in responses] == [200, 200, 405, 404]
    for response in responses:
        [policy] = response.headers.get_list("content-security-policy")
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert "Cookie" in responses[0].headers["vary"]


@pytest.mark.parametrize("sub_path", ["/my%20board", "/jobs"])
async def test_a_sub_path_works_whether_or_not_the_proxy_strips_it(store, jobs, sub_path):
    await save(store, *jobs)
    async with live_site(store, base_url=f"https://guild.example{sub_path}", page_size=2) as site:
        links = {(await site.get("/api/jobs")).json()["next"]}
        for path in (sub_path, "/jobs/acme/1"):
            found = (await site.page(path)).xpath("//@href | //@src | //@action")
            links |= {link for link in found if link.startswith("/")}
        assert f"{sub_path}/jobs/acme/1" in links
        for link in links:
            assert link.startswith(f"{sub_path}/")
            whole, stripped = await site.get(link), await site.get(link.removeprefix(sub_path))
            assert (whole.status_code, whole.text) == (200, stripped.text)
        assert "location" not in (await site.get("/status/")).headers


async def test_one_visitors_host_never_reaches_another(site):
    assert "other.example" in (await site.get("/rss", headers={"Host": "other.example"})).text
    assert "other.example" not in (await site.get("/rss")).text
    assert (await site.get("/rss", headers={"Host": '["<'})).status_code in (200, 400)


def test_the_cache_keeps_to_its_budget_by_dropping_the_oldest():
    cache = ResponseCache(100_000)
    for key in [*range(50), *[49] * 50]:
        cache.put(key, Entry(Prepared(b"x" * 10_000, HTML), 0, 0))
    cache.put("huge", Entry(Prepared(b"x" * 200_000, HTML), 0, 0))
    assert list(cache.entries) == [45, 46, 47, 48, 49]


async def test_a_port_in_use_is_explained(site, store):
    with pytest.raises(ListenError, match="another program is using it"):
        await serve(WebSettings(port=site.base_url.port), make_backend(store), asyncio.Event())
