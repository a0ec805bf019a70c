import re

from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_problems
from tests.support.jobs import make_job, save
from tests.support.live_site import live_site, make_backend
from tests.support.servers import Reply
from web.export import export
from web.settings import WebSettings

ALL = ["Python Engineer", "Rust Engineer", "Pâtissier"]
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def shown(page):
    return expect(page.locator(".job > h3 a"))


def facet(page, label):
    return page.locator("#facets a", has_text=label)


async def test_searching_stays_under_the_sub_path(store, jobs, page):
    await save(store, *jobs)
    async with live_site(store, base_url="https://guild.example/board") as site:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        await page.goto(f"{site.base_url}/board/")
        await page.get_by_role("searchbox").fill("pyth")
        await shown(page).to_have_text(ALL[:1])
    assert all(url.startswith(f"{site.base_url}/board/") for url in asked)


async def test_typing_filters_and_history(site, page):
    await page.goto(str(site.base_url))
    box = page.get_by_role("searchbox")
    await box.fill("engin")
    await shown(page).to_have_text(ALL[:2])
    await box.fill("engineer (")
    await expect(page.locator("#hint")).to_contain_text("Unclosed")
    await shown(page).to_have_text(ALL[:2])
    await box.fill("engineer")
    await expect(page).to_have_url(f"{site.base_url}/?q=engineer")
    await expect(facet(page, "Hybrid")).to_have_text("Hybrid 1")
    await facet(page, "Hybrid").click()
    await shown(page).to_have_text(["Rust Engineer"])
    await expect(box).to_have_value("engineer is:hybrid")
    await expect(facet(page, "Hybrid")).to_be_focused()
    await page.reload()
    await shown(page).to_have_text(["Rust Engineer"])
    await page.get_by_label("Remove filter Hybrid").click()
    await shown(page).to_have_text(ALL[:2])
    await page.go_back()
    await shown(page).to_have_text(["Rust Engineer"])


async def test_the_keyboard_read_marks_and_new_marks(site, store, jobs, page):
    await page.goto(str(site.base_url))
    for key in ("j", "ArrowDown", "j", "k", "ArrowUp", "Enter"):
        await page.keyboard.press(key)
    first = page.get_by_role("link", name="Python Engineer")
    await expect(first).to_have_attribute("aria-expanded", "true")
    await expect(page.locator(".panel")).to_contain_text("Tend our turbines.")
    await page.keyboard.press("Escape")
    await expect(page.locator(".panel")).to_have_count(0)
    await page.keyboard.type("/jk")
    await expect(page.get_by_role("searchbox")).to_have_value("jk")

    await save(store, make_job(4, created_at=jobs[0].created_at + 1))
    await site.sees(["Role 4", *ALL])
    await page.goto(str(site.base_url))
    await expect(page.locator(".job.read h3 a")).to_have_text(["Python Engineer"])
    await expect(page.locator("h3:has(.badge) a")).to_have_text(["Role 4"])
    await expect(page.locator("#fresh")).to_have_text("1 new since your last visit")


async def test_a_new_job_arrives_on_an_open_page(site, store, jobs, page):
    await page.clock.install()
    await page.goto(str(site.base_url))
    await save(store, make_job(4, created_at=jobs[0].created_at + 1))
    await site.sees(["Role 4", *ALL])
    await page.clock.fast_forward("01:00")
    await shown(page).to_have_text(["Role 4", *ALL])


async def test_without_scripts_on_a_phone(site, store, jobs, browser):
    long = "Donaudampfschifffahrt" * 8
    await save(
        store, make_job(4, title=long, company=long, location=long, tags=[long], created_at=9)
    )
    await site.sees([*ALL, long])
    page = await browser.new_page(java_script_enabled=False, viewport=PHONE)
    for path in ("/status", "/jobs/board/4", "/"):
        await page.goto(f"{site.base_url}{path}")
        assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    await page.get_by_role("searchbox").fill("engineer")
    await page.get_by_role("button", name="Search", exact=True).click()
    await shown(page).to_have_text(ALL[:2])
    await page.get_by_text("Filters").click()
    await facet(page, "Poland").click()
    await shown(page).to_have_text(ALL[:1])
    await page.get_by_role("link", name="Python Engineer").click()
    await expect(page).to_have_url(f"{site.base_url}/jobs/acme/1")
    await expect(page.locator(".description")).to_contain_text("turbines")


async def test_axe_finds_nothing_serious_even_with_a_pale_colour(store, jobs, page):
    await save(store, *jobs)
    async with live_site(store, color="#ffee00") as site:
        for path in ("/status", "/jobs/acme/2", "/?q=is:remote"):
            await page.goto(f"{site.base_url}{path}")
            if "?" in path:
                await page.get_by_text("Search tips").click()
                await page.get_by_role("link", name="Python Engineer").click()
                await expect(page.locator(".panel")).to_contain_text("turbines")
            for scheme in ("light", "dark"):
                await page.emulate_media(color_scheme=scheme)
                assert await accessibility_problems(page) == []


async def serve_export(store, server, folder):
    await export(WebSettings(page_size=2), make_backend(store), folder)
    for file in folder.rglob("*.*"):
        headers = {"Content-Type": TYPES.get(file.suffix, "text/plain")}
        path = f"/a/b/{file.relative_to(folder)}".removesuffix("index.html")
        server.routes[path] = Reply(file.read_bytes(), headers=headers)


async def test_an_export_finds_a_place_by_country_and_in_plain_letters(
    store, jobs, server, page, tmp_path
):
    await save(store, *jobs, make_job("cook", title="Cook", location="Łódź", countries=["PL"]))
    await serve_export(store, server, tmp_path)
    await page.goto(f"{server.url}/a/b/")
    await page.get_by_role("searchbox").fill("lodz poland")
    await shown(page).to_have_text(["Cook"])


async def test_an_export_searches_all_its_pages_under_a_sub_path(
    store, jobs, server, page, tmp_path
):
    await save(store, *jobs)
    await serve_export(store, server, tmp_path)

    await page.goto(f"{server.url}/a/b/")
    await facet(page, "Remote").click()
    await shown(page).to_have_text(["Python Engineer", "Pâtissier"])
    await page.get_by_role("searchbox").fill("is:remote PATIS")
    await expect(page).to_have_url(re.compile(r"/a/b/\?q=is%3Aremote\+PATIS"))
    await page.reload()
    await shown(page).to_have_text(["Pâtissier"])
    await facet(page, "Crumb & Co").click()
    await expect(page.locator(".chip")).to_have_count(2)
    await shown(page).to_have_text(["Pâtissier"])
    assert await accessibility_problems(page) == []

    await page.get_by_role("searchbox").fill("")
    await page.get_by_role("link", name="Older jobs").click()
    await expect(page).to_have_url(f"{server.url}/a/b/page-2.html")
    await expect(facet(page, "Remote")).to_be_visible()
    await shown(page).to_have_text(["Pâtissier"])
    await page.get_by_role("searchbox").fill("rust")
    await page.get_by_role("link", name="Rust Engineer").click()
    await expect(page.locator(".panel")).to_contain_text("firmware")
    await page.get_by_role("searchbox").fill("")
    await expect(page).to_have_url(f"{server.url}/a/b/page-2.html")
    await shown(page).to_have_text(["Pâtissier"])
    assert all(request.path in server.routes for request in server.requests)
