import pytest
import respx

from sources.adapter import Document
from sources.address_lists import read_addresses
from sources.discover import discover
from sources.listing import SourceError
from sources.recognise import from_address, from_page
from tests.sources.samples import SAMPLES, item, rss, smartrecruiters
from tests.support.servers import Reply, WebServer


@pytest.mark.parametrize(
    ("url", "type_", "board", "address"),
    [
        ("boards.greenhouse.io/acme/jobs/1?gh_jid=1", "greenhouse", "acme", ""),
        ("job-boards.eu.greenhouse.io/acme", "greenhouse", "acme", ""),
        ("boards.greenhouse.io/embed/job_app?token=1&for=acme", "greenhouse", "acme", ""),
        ("boards-api.greenhouse.io/v1/boards/acme/jobs?content=true", "greenhouse", "acme", ""),
        ("JOBS.lever.co/Acme/", "lever", "Acme", ""),
        ("jobs.eu.lever.co/acme", "lever", "acme", "api.eu.lever.co/v0/postings/acme?mode=json"),
        ("jobs.ashbyhq.com/Acme%20Ltd/1", "ashby", "Acme Ltd", ""),
        ("jobs.ashbyhq.com/acme.io?utm_source=x", "ashby", "acme.io", ""),
        ("apply.workable.com/acme/j/AB12/", "workable", "acme", ""),
        ("acme.workable.com", "workable", "acme", ""),
        ("careers.smartrecruiters.com/Acme1", "smartrecruiters", "Acme1", ""),
        ("acme.recruitee.com/o/cook", "recruitee", "acme", ""),
        ("acme.jobs.personio.com/job/1", "personio", "acme", ""),
        ("a.jobs.personio.de/xml?language=de", "personio", "a",
         "a.jobs.personio.de/xml?language=de"),
        ("acme.teamtailor.com/jobs", "teamtailor", "acme", ""),
        ("a.na.teamtailor.com", "teamtailor", "a", "a.na.teamtailor.com/jobs.rss?per_page=100"),
        ("remotive.io/remote-jobs", "remotive", "", ""),
        ("remoteok.com/api?tag=go", "remoteok", "", "remoteok.com/api?tag=go"),
        ("weworkremotely.com/categories/a-b.rss", "weworkremotely", "",
         "weworkremotely.com/categories/a-b.rss"),
        ("himalayas.app/jobs/api/search?q=go", "himalayas", "",
         "himalayas.app/jobs/api/search?q=go"),
        ("jobicy.com", "jobicy", "", ""),
        ("www.arbeitnow.com", "arbeitnow", "", ""),
        ("www.workingnomads.com/jobs", "workingnomads", "", ""),
        ("news.ycombinator.com/item?id=1", "hackernews", "", ""),
        ("www.python.org/jobs/", "pythonorg", "", ""),
    ],
)  # fmt: skip
def test_addresses_are_recognised(url, type_, board, address):
    source = from_address(f"https://{url}")
    assert (source.type, source.board, source.url.removeprefix("https://")) == (
        type_,
        board,
        address,
    )


@pytest.mark.parametrize(
    "url",
    [
        "apply.workable.com/j/AB12",
        "www.workable.com",
        "boards.greenhouse.io/embed/job_board",
        "acme.recruitee.com.other.example",
        "notremoteok.com",
        "other.example/?from=jobs.lever.co/acme",
        "www.python.org/downloads",
    ],
)
def test_look_alikes_are_not(url):
    assert from_address(f"https://{url}") is None


@pytest.mark.parametrize(
    ("html", "address"),
    [
        (
            '<script src="//boards.greenhouse.io/embed/job_board/js?b=1&amp;for=acme"></script>',
            "https://boards-api.greenhouse.io/v1/boards/acme/jobs?content=true",
        ),
        (
            '<a href="https://jobs.lever.co/friend">x</a>'
            + r'<script>"https:\/\/jobs.lever.co\/acme\/1"</script>' * 2,
            "https://api.lever.co/v0/postings/acme?mode=json",
        ),
        (
            '<img src="https://images.teamtailor-cdn.com/a.png">',
            "https://acme.example/jobs.rss?per_page=100",
        ),
        (
            '<link rel="alternate" type="application/rss+xml" href="/feed/">'
            '<link rel="stylesheet" href="/wp-content/plugins/wp-job-manager/a.css">',
            "https://acme.example/?feed=job_feed&posts_per_page=100",
        ),
        (
            '<link rel="alternate" type="application/atom+xml" href="/blog.atom">'
            '<a href="vacancies.rss">RSS</a><a href="https://remoteok.com">Elsewhere</a>',
            "https://acme.example/about/vacancies.rss",
        ),
    ],
)
def test_what_a_page_points_to(html, address):
    page = Document(html.encode(), "https://acme.example/about/")
    assert from_page(page)[0].address == address


async def test_a_home_page_leads_through_its_careers_page_to_the_hiring_system(client):
    with respx.mock as mock:
        mock.get("https://acme.example/").respond(html='<html><a href="/work">Careers</a>')
        mock.get("https://acme.example/work").respond(html='<iframe src="//jobs.ashbyhq.com/a">')
        mock.route(host="api.ashbyhq.com").respond(json=SAMPLES["ashby"][0])
        found = await discover(client, "https://acme.example/")
    assert (found.source.board, len(found.listing.postings)) == ("a", 1)


async def test_a_smartrecruiters_name_with_no_jobs_is_doubted(client):
    with respx.mock as mock:
        mock.route(host="api.smartrecruiters.com").respond(json=smartrecruiters([], 0))
        with pytest.raises(SourceError, match="misspelt"):
            await discover(client, "https://jobs.smartrecruiters.com/Acmme")


async def test_a_page_cannot_point_us_to_another_private_origin(client, server):
    with WebServer() as other:
        other.routes["/jobs.rss"] = rss(item(1))
        server.routes["/"] = f'<html><a href="{other.url}/jobs.rss">Jobs</a>'
        with pytest.raises(SourceError, match="private address"):
            await discover(client, server.url)
        assert not other.requests


A, B = "https://a.example/jobs?tags=a,b", "https://b.example/jobs"


@pytest.mark.parametrize(
    ("lines", "without_address"),
    [
        ([A, "", "# https://old.example", "  b.example/jobs  # no scheme"], []),
        (["Boards", f"- [A]({A})", f"| B | <{B}> |"], [1]),
        (["\ufeffurl,name", f'"{A}",A', f"{B},B"], [1]),
        ([f"A;{A};x", "B;b.example/jobs;x"], []),
    ],
)
def test_lists_of_addresses_as_people_write_them(lines, without_address):
    assert read_addresses("\r\n".join(lines).encode()) == ([A, B], without_address)


@pytest.mark.parametrize(
    ("page", "content_type"),
    [
        ('<title>Jobs</title><link type="application/rss+xml" href="/feed.json">', "text/plain"),
        (f'<!--{"x" * 5000}--><html><a href="/feed.json">Jobs</a>', "text/html"),
        ('<html><link rel="alternate" type="application/json" href="/feed.json">', "text/html"),
    ],
    ids=["bare", "long comment", "json feed"],
)
async def test_a_feed_is_found_however_the_page_begins(client, server, page, content_type):
    server.routes["/"] = Reply(page, headers={"Content-Type": content_type})
    server.routes["/feed.json"] = {"items": [{"id": 1, "title": "Cook", "url": "/1"}]}
    assert (await discover(client, server.url)).source.url == f"{server.url}/feed.json"


@pytest.mark.parametrize(("status", "kept"), [(301, "/new"), (302, "/old.rss")])
@pytest.mark.parametrize("pasted", ["/old.rss", "/page"])
async def test_a_feed_is_added_where_it_has_moved_for_good(client, server, pasted, status, kept):
    server.routes["/page"] = '<html><a href="/old.rss">Jobs</a>'
    server.routes["/old.rss"] = Reply(status=status, headers={"Location": "/new"})
    server.routes["/new"] = Reply(rss(item(1)), headers={"Content-Type": "text/html"})
    assert (await discover(client, server.url + pasted)).source.url == server.url + kept
