"""Chromium, driven by Playwright. Import the fixtures `browser` and `page` to use them.

Playwright's asynchronous API is used because its blocking one keeps an event loop running in the
main thread, which breaks every asynchronous test that comes after it.
"""

import os
import shutil

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

PHONE = {"width": 360, "height": 740}

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

expect.set_options(timeout=30_000)  # only bounds a failure


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


async def launch(playwright):
    return await playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)


@pytest.fixture
async def browser():
    if not find_chromium():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("browser tests need `chromium` on PATH (on Debian: apt install chromium)")
    async with async_playwright() as playwright, await launch(playwright) as launched:
        yield launched


@pytest.fixture
async def page(browser):
    """A tab that fails the test on a script error or a breach of the Content-Security-Policy."""
    tab = await browser.new_page()
    problems = []
    tab.on("pageerror", lambda error: problems.append(str(error)))
    tab.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
    yield tab
    assert not problems


async def accessibility_problems(page):
    """What axe-core finds serious or critical, as (rule, first element) pairs."""
    results = await Axe().run(page)
    return [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in results.response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
