import json
import time
from datetime import UTC, datetime

import pytest

from aggregator.store.write import Write
from tests.support.jobs import close, make_job, save
from tests.support.live_site import live_site, make_backend, titles
from tests.support.markup import assert_harmless
from web.errors import SiteError
from web.links import Links
from web.pages import rows
from web.settings import WebSettings
from web.templating import make_templates


async def test_a_row_shows_the_job_at_a_glance_and_credits_each_source(site):
    page = await site.page()
    first, merged, _ = page.cssselect(".job")
    for fact in ("Python Engineer", "Acme", "Warsaw", "$120", "Remote", "Full-time", "Greenhouse"):
        assert fact in first.text_content()
    assert [
        (link.text, link.get("href"), link.get("rel")) for link in merged.cssselect(".via a")
    ] == [
        ("Greenhouse", "https://jobs.example/2", None),
        ("Remotive", "https://remotive.example/2", None),
    ]
    assert len(page.cssselect(".day h2")) >= 2


def test_a_row_keeps_up_with_the_clock(monkeypatch):
    settings = WebSettings()
    templates = make_templates(settings, {}.get, Links(), {})
    for now, age in [(1030, "just now"), (1200, "3m ago")]:
        monkeypatch.setattr(time, "time", lambda now=now: now)
        assert age in rows(templates, [make_job(1, created_at=1000)])


@pytest.mark.parametrize("q", ["", "role"])
async def test_paging_shows_each_job_once_while_more_arrive(store, q):
    now = int(time.time())
    await save(store, *(make_job(n, created_at=now - 10 - n // 200) for n in range(400)))
    async with live_site(store) as site:
        page = await site.page(q=q)
        pages = [page.xpath("//h3/a/text()")]
        await save(store, make_job("late"))
        while older := page.xpath("//a[@rel='next']/@href"):
            page = await site.page(older[0])
            pages.append(page.xpath("//h3/a/text()"))
    assert [len(shown) for shown in pages] == [150, 150, 100]
    assert {title for shown in pages for title in shown} == {f"Role {n}" for n in range(400)}


async def test_a_filter_counts_what_a_click_shows_and_a_second_click_undoes_it(site):
    links = (await site.page(q="engineer OR patissier")).cssselect("#facets a")
    assert {"Remote", "$150k+", "Poland", "Anywhere", "Rust", "Crumb & Co", "Remotive"} <= {
        link[0].text for link in links
    }
    for link in links:
        page = await site.page(link.get("href"))
        assert len(page.cssselect(".job")) == int(link[1].text)
        [selected] = page.cssselect("#facets a[aria-current]")
        assert selected.get("href") == "/?q=engineer+OR+patissier"


async def test_any_search_gives_results_or_a_hint(site):
    assert await site.titles(q="turbines") == ["Python Engineer"]
    assert (await site.page(q="pyth")).get_element_by_id("wider").text == "pyth*"
    assert not (await site.page(q="cobo")).cssselect("#wider")
    many = " OR ".join(f"w{n}*" for n in range(30))
    for q, hint in [("(a", "Unclosed"), ("is:remot", "remote"), ("x" * 5000, "long"), (many, "20")]:
        assert hint in (await site.page(q=q)).get_element_by_id("hint").text
    for q in ["<script>alert(1)</script>", "\x00", "%ff", "é" * 3000 + "*", "age:<36000d", "-a"]:
        response = await site.get("/", params={"q": q})
        assert response.status_code == 200
        assert_harmless(response.text)
    assert "cursor" in (await site.page(cursor="x")).get_element_by_id("hint").text


async def test_a_jobs_page_has_previews_and_markup_only_where_every_source_allows(site):
    page = await site.page("/jobs/acme/1")
    assert page.xpath("//meta[@property='og:title']/@content") == [
        "Python Engineer at Acme (Warsaw, Poland)"
    ]
    assert page.xpath("//link[@rel='canonical']/@href") == [f"{site.base_url}/jobs/acme/1"]
    assert page.xpath("//*[@class='description']//b/text()") == ["turbines"]
    posting = json.loads(page.xpath("//script[@type='application/ld+json']/text()")[0])
    assert posting["@type"] == "JobPosting"
    assert posting["jobLocationType"] == "TELECOMMUTE"
    assert posting["baseSalary"]["value"]["maxValue"] == 160_000
    for path in ("/jobs/acme/2", "/jobs/remotive/3"):
        assert "JobPosting" not in (await site.get(path)).text


async def test_a_closed_job_is_gone_and_a_pruned_one_is_not_found(site, store, jobs):
    await site.page("/jobs/acme/1")
    await close(store, jobs[0])
    await Write(store).commit(keep=1)
    await site.sees(["Rust Engineer"])
    paths = ("/jobs/acme/1", "/jobs/remotive/3", "/jobs/acme/9", f"/sitemap-{'9' * 5000}.xml")
    assert [(await site.get(path)).status_code for path in paths] == [410, 404, 404, 404]


async def test_awkward_fields_stay_text_and_every_id_has_a_page(store, awkward_jobs):
    await save(store, *awkward_jobs)
    async with live_site(store) as site:
        assert_harmless((await site.get("/")).text)
        links = (await site.page()).cssselect(".job h3 a")
        assert len(links) == len(awkward_jobs)
        for link in links:
            assert_harmless((await site.get(link.get("href"))).text)
            assert (await site.page(link.get("href"))).findtext(".//h1") == link.text


async def test_status_shows_sources_channels_and_a_chart(store):
    today = datetime.now(UTC).date().isoformat()
    async with live_site(store, make_backend(store, {today: 17, "2001-01-01": 5})) as site:
        page = await site.page("/status")
        assert "No jobs yet" in (await site.get("/")).text
    rows = [" ".join(row.text_content().split()) for row in page.cssselect("tbody tr")]
    assert rows[1:] == ["old feed Gone 0 never", "bird x Held up 2 1,234"]
    assert page.xpath("//svg[@role='img']/@aria-label") == ["17 new jobs in the last 30 days"]


async def test_the_config_changes_the_words_the_colour_and_the_templates(store, jobs, tmp_path):
    (tmp_path / "static").mkdir()
    (tmp_path / "static/custom.css").write_text(".job { margin: 1px }")
    (tmp_path / "static/logo.svg").write_text("<svg/>")
    (tmp_path / "base.html").write_text(
        '{% extends "jobwire/base.html" %}{% block footer %}Run by the guild{% endblock %}'
    )
    await save(store, *jobs)
    look = {"title": "Oven <Jobs>", "tagline": "Bake.", "color": "#c05", "templates": tmp_path}
    async with live_site(store, page_size=2, **look) as site:
        html, css = (await site.get("/")).text, (await site.get("/static/site.css")).text
        assert (await site.get("/static/logo.svg")).headers["content-type"] == "image/svg+xml"
    assert all(text in html for text in ("Oven &lt;Jobs&gt;", "Bake.", "Run by the guild"))
    assert len(titles(html)) == 2
    assert "--brand: #c05" in css and css.endswith(".job { margin: 1px }")


async def test_a_broken_template_is_named_at_the_start(store, tmp_path):
    (tmp_path / "job.html").write_text("\n{% if %}")
    with pytest.raises(SiteError, match=r"job\.html, line 2"):
        async with live_site(store, templates=tmp_path):
            pass


@pytest.mark.parametrize("setting", [{"color": "red;}"}, {"base_url": "jobs.example.org"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        WebSettings(**setting)
