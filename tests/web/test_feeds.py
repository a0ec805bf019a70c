import calendar

import feedparser
import lxml.etree
import msgspec

from aggregator.store.jobs import newest_jobs
from tests.support.jobs import close, make_job, save
from tests.support.live_site import live_site
from tests.support.markup import assert_harmless
from web import feeds


async def read_rss(site, **params):
    response = await site.get("/rss", params=params)
    feed = feedparser.parse(
        response.content, response_headers=response.headers, sanitize_html=False
    )
    assert not feed.bozo
    return feed


async def test_a_search_is_a_feed_with_true_dates_and_credit(site, jobs):
    assert len((await read_rss(site)).entries) == 3
    assert (await read_rss(site, q="nothing")).entries == []
    [entry] = (await read_rss(site, q="tag:rust")).entries
    assert (entry.title, entry.link) == ("Rust Engineer at Acme (Berlin)", jobs[1].url)
    assert calendar.timegm(entry.published_parsed) == jobs[1].created_at
    assert "firmware" in entry.summary and ">Remotive</a>" in entry.summary
    feed = (await site.get("/feed.json?q=tag:rust")).json()
    assert feed["feed_url"] == f"{site.base_url}/feed.json?q=tag:rust"
    assert [(item["id"], item["content_html"]) for item in feed["items"]] == [
        (entry.id, entry.summary)
    ]


async def test_an_id_and_a_date_survive_an_edit_and_a_move(site, store, jobs):
    before = (await read_rss(site)).entries[0]
    await save(store, msgspec.structs.replace(jobs[0], title="Lead", url="https://new.example/"))
    async with live_site(store, base_url="https://jobs.example.org/board/") as moved:
        feed = await read_rss(moved)
    assert feed.feed.link == "https://jobs.example.org/board/"
    assert feed.entries[0].title.startswith("Lead")
    assert (feed.entries[0].id, feed.entries[0].published) == (before.id, before.published)


async def test_awkward_fields_break_no_feed(store, awkward_jobs):
    await save(store, *awkward_jobs)
    async with live_site(store) as site:
        entries = (await read_rss(site)).entries
        items = (await site.get("/feed.json")).json()["items"]
        sitemap = lxml.etree.fromstring((await site.get("/sitemap.xml")).content)
    assert len({entry.id for entry in entries}) == len(sitemap) - 1 == len(awkward_jobs)
    for entry, item in zip(entries, items, strict=True):
        assert entry.link.startswith("http://127.0.0.1") and item["url"] == entry.link
        assert_harmless(entry.summary)
        assert_harmless(item["content_html"])


async def test_the_api_pages_in_the_stores_order_even_if_the_cursors_job_closes(store):
    await save(store, *(make_job(f"a&b {n}", created_at=1000 + n // 4) for n in range(10)))
    stored = [job async for job in newest_jobs(store)]
    async with live_site(store) as site:
        assert (await site.get("/api/jobs?q=role")).json()["jobs"] == msgspec.to_builtins(stored)
        answer = (await site.get("/api/jobs?limit=3")).json()
        assert answer["total"] == 10
        await close(store, stored[2])
        seen = answer["jobs"]
        while answer["next"]:
            answer = (await site.get(answer["next"])).json()
            seen += answer["jobs"]
    assert seen == msgspec.to_builtins(stored)


async def test_a_bad_request_is_told_the_cause(site):
    for path, cause in {
        "/api/jobs?q=salary:lots": "not an amount",
        "/api/jobs?limit=0": "limit",
        "/api/jobs?limit=1001": "limit",
        "/api/jobs?limit=²": "limit",
        "/api/jobs?cursor=zzz": "cursor",
        "/rss?q=(": "unclosed",
        "/feed.json?q=a+OR": "missing",
    }.items():
        response = await site.get(path)
        assert response.status_code == 400
        assert cause in response.json()["error"]


async def test_a_long_sitemap_is_split(site, monkeypatch):
    async def addresses(path):
        return lxml.etree.fromstring((await site.get(path)).content).xpath("*/*/text()")

    monkeypatch.setattr(feeds, "SITEMAP_SIZE", 2)
    pages = {url for part in await addresses("/sitemap.xml") for url in await addresses(part)}
    paths = ("", "jobs/acme/1", "jobs/acme/2", "jobs/remotive/3")
    assert pages == {f"{site.base_url}/{path}" for path in paths}
    assert (await site.get("/sitemap-3.xml")).status_code == 404
    assert f"Sitemap: {site.base_url}/sitemap.xml" in (await site.get("/robots.txt")).text
