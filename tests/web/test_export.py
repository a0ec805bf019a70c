from urllib.parse import urlsplit

import feedparser
import lxml.html
import pytest

from tests.support.jobs import close, make_job, save
from tests.support.live_site import make_backend, titles
from tests.support.markup import assert_harmless
from web.errors import SiteError
from web.export import export, folder
from web.settings import WebSettings


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my site"


@pytest.fixture
def write(store, out):
    return lambda **settings: export(WebSettings(**settings), make_backend(store), out)


def broken_links(out):
    return [
        (page.name, link)
        for page in out.rglob("*.html")
        for link in lxml.html.fromstring(page.read_text()).xpath("//@href | //@src")
        if not (target := urlsplit(link)).scheme
        and (target.path.startswith("/") or not (page.parent / target.path).exists())
    ]


async def test_it_writes_lists_feeds_and_job_pages_with_relative_links(store, jobs, write, out):
    await save(store, *jobs)
    assert await write(page_size=2, base_url="https://example.org/board") == 3
    assert titles((out / "index.html").read_text()) == ["Python Engineer", "Rust Engineer"]
    assert titles((out / "page-2.html").read_text()) == ["Pâtissier"]
    assert "turbines" in (out / "jobs/acme/1.html").read_text()
    assert "https://example.org/board/jobs/acme/1.html" in (out / "sitemap.xml").read_text()
    feed = feedparser.parse((out / "rss.xml").read_bytes())
    assert not feed.bozo and "firmware" in feed.entries[1].summary
    assert not broken_links(out)


async def test_awkward_ids_get_a_file_each_inside_the_folder(store, awkward_jobs, write, out):
    await save(store, *awkward_jobs)
    await write()
    pages = list(out.glob("jobs/acme/*.html"))
    assert len({page.name.lower() for page in pages}) == len(awkward_jobs)
    assert list(out.parent.iterdir()) == [out]
    assert not broken_links(out)
    assert not feedparser.parse((out / "rss.xml").read_bytes()).bozo
    for page in [*pages, out / "index.html"]:
        assert_harmless(page.read_text())


async def test_it_deletes_only_its_own_untouched_files(store, jobs, write, out):
    await save(store, *jobs)
    await write()
    kept = [out / "CNAME", out / "jobs/acme/notes.html", out / "jobs/acme/2.html", out.parent / "x"]
    for file in kept:
        file.write_text("mine")
    with (out / folder.RECORD).open("a") as record:
        print(folder._digest(b"mine"), "../x", file=record)
    await close(store, *jobs)
    await write()
    assert [file.read_text() for file in kept] == ["mine"] * 4
    assert not (out / "jobs/acme/1.html").exists() and not (out / "jobs/remotive").exists()


async def test_it_refuses_to_replace_somebody_elses_page(write, out):
    out.mkdir()
    (out / "index.html").write_text("mine")
    with pytest.raises(SiteError, match=r"index\.html was not written by jobwire"):
        await write()
    assert [file.read_text() for file in out.glob("[!.]*")] == ["mine"]


async def test_no_link_is_broken_at_any_moment(store, jobs, write, out, monkeypatch):
    await save(store, *jobs)
    await write(page_size=1)
    await close(store, jobs[0])
    await save(store, make_job("new"), make_job("newer"))
    replace, checked = folder._replace, []

    def replace_and_check(root, name, content):
        replace(root, name, content)
        checked.append(broken_links(out))

    monkeypatch.setattr(folder, "_replace", replace_and_check)
    await write(page_size=1)
    assert len(checked) > 5 and not any(checked)


async def test_an_export_that_failed_half_way_is_cleared_up(store, jobs, write, out, monkeypatch):
    await save(store, *jobs)
    replace = folder._replace

    def run_out_of_room(root, name, content):
        if name == "feed.json":
            raise OSError(28, "No space left on device")
        replace(root, name, content)

    with monkeypatch.context() as patch, pytest.raises(SiteError, match="No space left"):
        patch.setattr(folder, "_replace", run_out_of_room)
        await write()
    await close(store, jobs[0])
    await write()
    assert sorted(file.name for file in out.glob("jobs/*/*")) == ["2.html", "3.html"]


async def test_the_command_exports_the_store_and_shows_no_address(store, jobs, jobwire):
    await save(store, *jobs)
    jobwire.configure(
        '[[sources]]\nname = "acme"\ntype = "feed"\nurl = "http://127.0.0.1:9/s3cret"'
    )
    assert "Exported 3 jobs" in jobwire("export", "public").stderr
    status = (jobwire.folder / "public/status.html").read_text()
    assert "acme" in status and "s3cret" not in status
    assert "can't write" in jobwire("export", "config.toml/public", exits=1).stderr
