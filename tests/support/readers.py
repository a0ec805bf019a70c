"""Shortcuts for making readers and reading their timelines, in the store and over HTTP."""

import time

import httpx
import lxml.html

from aggregator.job import Job
from aggregator.readers.accounts import create_account
from aggregator.readers.timelines import read_timeline

PASSWORD = "correct horse"


async def join(store, *names):
    return [await create_account(store, name, f"hash of {name}", time.time()) for name in names]


async def pages(store, size=30, **which):
    """A whole timeline, as the ids and refs on each of its pages."""
    found, before = [], None
    while not found or before is not None:
        page = await read_timeline(store, before=before, size=size, **which)
        found.append([item.ref if isinstance(item, Job) else item.id for item in page.items])
        before = page.older
    return found


async def timeline(store, **which):
    return [item for page in await pages(store, **which) for item in page]


def texts(response, path):
    return [node.text_content() for node in lxml.html.fromstring(response.text).cssselect(path)]


class Guest(httpx.AsyncClient):
    """Keeps cookies, and submits a page's own forms with their hidden fields."""

    def __init__(self, address):
        super().__init__(
            base_url=address, follow_redirects=True, trust_env=False, verify=False, timeout=40
        )

    async def form(self, path, ending):
        forms = lxml.html.fromstring((await self.get(path)).text).forms
        form = next(form for form in forms if form.action.endswith(ending))
        return form.action, dict(form.form_values())

    async def submit(self, path, ending, /, headers=None, **fields):
        action, given = await self.form(path, ending)
        return await self.post(action, data=given | fields, headers=headers)

    async def enter(self, path, username, password=PASSWORD, **headers):
        return await self.submit(path, path, headers, username=username, password=password)

    async def say(self, body):
        return await self.submit("/home", "/home", body=body)

    async def sees(self, path="/home"):
        """The posts and job titles on a page."""
        return texts(await self.get(path), ".stream .body, .stream h3")

    async def is_logged_in(self):
        return (await self.get("/home")).url.path == "/home"
