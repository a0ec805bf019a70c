from playwright.async_api import expect

from aggregator.readers import worker
from aggregator.readers.settings import ReaderSettings
from tests.support.browser import PHONE, accessibility_problems
from tests.support.jobs import make_job, save
from tests.support.readers import PASSWORD


async def sign_up(page, address):
    await page.goto(address)
    await page.get_by_role("link", name="Sign up").click()
    await page.get_by_label("Username").fill("newcomer")
    await page.get_by_label("Password").fill(PASSWORD)
    await page.get_by_role("button", name="Sign up").click()
    await expect(page.get_by_role("heading", name="Home")).to_be_visible()


async def test_from_sign_up_to_a_followed_post_and_job_without_javascript(browser, guest, store):
    author = await guest("author")
    page = await browser.new_page(java_script_enabled=False)
    await sign_up(page, str(author.base_url))

    await page.get_by_role("link", name="Find members").click()
    await page.get_by_role("link", name="author").click()
    await page.get_by_role("button", name="Follow").click()
    await page.get_by_role("link", name="jobwire").click()
    await page.get_by_label("Search jobs").fill("welder")
    await page.get_by_role("button", name="Search").click()
    await page.get_by_role("button", name="Follow this search").click()
    await expect(page.get_by_role("button", name="Unfollow this search")).to_be_visible()

    await save(store, make_job(8, title="Welder"), make_job(9, title="Cook"))
    await author.say("My team is hiring, ask me")
    await worker.drain(store, ReaderSettings())
    await page.get_by_role("link", name="Home").click()
    await expect(page.locator(".stream :is(.body, h3)")).to_have_text(
        ["My team is hiring, ask me", "Welder"]
    )


async def test_the_pages_fit_a_phone_and_pass_axe(page, guest):
    address = str((await guest()).base_url)
    await page.set_viewport_size(PHONE)
    await sign_up(page, address)
    await page.goto(f"{address}/jobs/acme/1")
    await page.get_by_role("button", name="Follow Acme").click()
    await page.get_by_label("Your post").fill("w" * 300)
    await page.get_by_role("button", name="Post").click()
    await expect(page.locator(".post .about")).to_contain_text("Python Engineer")
    for path in ("home", "timeline", "u/newcomer", "account"):
        await page.goto(f"{address}/{path}")
        assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert await accessibility_problems(page) == []
