import pytest

from sources import harvest
from sources.collect import collect, describe
from sources.listing import SourceError, Validators
from sources.mapping import Fields
from sources.settings import Source
from tests.sources.samples import SAMPLES, item, rss, smartrecruiters
from tests.support.servers import Reply, WebServer


@pytest.fixture
def fetch(client, server):
    """Serves `route` as a source of some type, and collects it."""

    async def run(type_, route, validators=None, *, known=(), plain=False, query="", **settings):
        server.routes["/api/jobs"] = route
        server.requests.clear()
        source = Source(name="acme", type=type_, url=f"{server.url}/api/jobs{query}", **settings)

        async def is_known(id):
            return id in known

        validators = validators or Validators()
        return await collect(client, source, validators, is_known=is_known, plain=plain)

    return run


def ids(listing):
    return [int(posting.id) for posting in listing.postings]


def by_offset(*pages):
    def route(request):
        page = pages[min(int(request.query.get("offset", 0)) // 20, len(pages) - 1)]
        return page if isinstance(page, Reply) else smartrecruiters(*page)

    return route


def jobs(numbers):
    return [{"id": n, "slug": n, "title": "Cook", "url": f"/j/{n}"} for n in numbers]


def endless(request):
    start = int(request.query.get("page", 1)) * 2
    return {"data": jobs([start, start + 1]), "links": {"next": "https://x.example/?tags=js"}}


async def test_a_new_etag_is_sent_next_time_though_the_date_and_body_are_the_same(fetch, server):
    date = "Thu, 01 Jan 2026 00:00:00 GMT"
    first = await fetch("feed", Reply(rss(item(1)), headers={"ETag": '"a"', "Last-Modified": date}))
    reply = Reply(rss(item(1)), headers={"ETag": '"b"', "Last-Modified": date})
    second = await fetch("feed", reply, first.validators)
    third = await fetch("feed", Reply(status=304), second.validators)
    sent = server.requests[0].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"b"', date)
    assert (first.unchanged, second.unchanged, third.unchanged) == (False, True, True)
    assert third.validators == second.validators


async def test_a_plain_fetch_finds_what_lying_validators_hide(fetch):
    listed = [item(1)]

    def route(request):
        if "If-Modified-Since" in request.headers:
            return Reply(status=304)
        return Reply(rss(*listed), headers={"Last-Modified": "Sat, 01 Jan 2050 00:00:00 GMT"})

    validators = (await fetch("feed", route)).validators
    listed.append(item(2))
    assert (await fetch("feed", route, validators)).unchanged
    assert ids(await fetch("feed", route, validators, plain=True)) == [1, 2]


async def test_a_304_that_nobody_asked_for_is_an_error(fetch):
    with pytest.raises(SourceError, match="304"):
        await fetch("feed", Reply(status=304))


async def test_a_permanent_redirect_is_remembered_until_a_plain_fetch(fetch, server):
    server.routes["/new"] = rss(item(1))
    moved = await fetch("feed", Reply(status=301, headers={"Location": "/new"}))
    again = await fetch("feed", rss(item(2)), moved.validators)
    assert (again.unchanged, again.validators.moved_to) == (True, f"{server.url}/new")
    back = await fetch("feed", rss(item(2)), again.validators, plain=True)
    assert (ids(back), back.validators.moved_to) == ([2], "")
    assert not (
        await fetch("feed", Reply(status=302, headers={"Location": "/new"}))
    ).validators.moved_to


async def test_a_total_on_the_first_page_only_is_enough(fetch):
    route = by_offset((range(20), 60), (range(20, 40), 0), (range(40, 60), 0))
    listing = await fetch("smartrecruiters", route)
    assert (ids(listing), listing.incomplete) == (list(range(60)), "")


async def test_a_failing_page_leaves_the_fetch_incomplete(fetch):
    busy = Reply(status=503, headers={"Retry-After": "90"})
    listing = await fetch("smartrecruiters", by_offset((range(20), 60), busy))
    assert (len(listing.postings), listing.retry_after) == (20, 90)
    assert listing.incomplete.startswith("page 2: the server answered 503")
    assert listing.validators == Validators()


@pytest.mark.parametrize("second", [Reply(status=404), ([], 60), (range(20), 60)])
async def test_pages_that_end_before_the_total_close_nothing(fetch, second):
    listing = await fetch("smartrecruiters", by_offset((range(20), 60), second))
    assert len(listing.postings) == 20 and listing.incomplete


async def test_a_change_on_a_later_page_is_seen(fetch):
    first = await fetch("smartrecruiters", by_offset((range(20), 21), ([20], 21)))
    same = await fetch("smartrecruiters", by_offset((range(20), 21), ([20], 21)), first.validators)
    other = await fetch("smartrecruiters", by_offset((range(20), 21), ([99], 21)), same.validators)
    assert same.unchanged and ids(other)[-1] == 99


async def test_paging_stops_at_a_repeat_and_keeps_the_jobs(fetch, server):
    def route(request):
        return jobs(range(5, 10) if "page" in request.query else range(5))

    listing = await fetch("json", route, page_parameter="page", lists_all=True)
    assert (ids(listing), listing.incomplete, len(server.requests)) == (list(range(10)), "", 3)


async def test_a_window_ends_after_five_pages_and_builds_their_addresses_itself(fetch, server):
    listing = await fetch("arbeitnow", endless, query="?q=a%20b")
    assert (len(listing.postings), listing.incomplete) == (10, "")
    assert server.requests[-1].query == {"q": "a b", "page": "5"}


async def test_a_window_stops_at_known_jobs_unless_a_full_fetch_is_wanted(fetch):
    known = {"4", "5"}
    assert ids(await fetch("arbeitnow", endless, Validators(digest="x"), known=known)) == [
        2,
        3,
        4,
        5,
    ]
    assert len(ids(await fetch("arbeitnow", endless, known=known))) == 10


async def test_paging_that_never_ends_loses_the_fetch(fetch, monkeypatch):
    monkeypatch.setattr(harvest, "MAX_PAGES", 12)
    with pytest.raises(SourceError, match="more than 12 pages"):
        await fetch("json", endless, page_parameter="page", lists_all=True)


async def test_wordpress_ends_its_pages_with_a_404(fetch):
    def route(request):
        return Reply(status=404) if "paged" in request.query else rss(item(1))

    listing = await fetch("feed", route, page_parameter="paged", lists_all=True)
    assert (ids(listing), listing.incomplete) == ([1], "")


async def test_teamtailor_pages_until_a_short_one(fetch):
    def route(request):
        return rss(*map(item, range(5)[int(request.query.get("offset", 0)) :][:2]))

    assert ids(await fetch("teamtailor", route, query="?per_page=2")) == [0, 1, 2, 3, 4]


async def test_a_next_page_is_followed_but_not_to_another_private_origin(fetch, server):
    with WebServer() as other:
        server.routes["/2"] = {"jobs": jobs([2]), "next": f"{other.url}/3"}
        first = {"jobs": jobs([1]), "next": "/2"}
        listing = await fetch("json", first, fields=Fields(next="next"))
        assert (ids(listing), other.requests) == ([1, 2], [])
        assert "private address" in listing.incomplete


async def test_a_source_with_nothing_readable_is_an_error(fetch):
    with pytest.raises(SourceError, match="none of its 2 items"):
        await fetch("json", [{"name": "Cook"}, {"name": "Baker"}])


async def test_the_newest_hiring_thread_is_read_even_if_the_index_is_the_same(fetch, server):
    titles = ["Who wants to be hired? (May)", "Who is hiring? (May)", "Who is hiring? (April)"]
    index = {"hits": [{"objectID": n, "title": f"Ask HN: {t}"} for n, t in enumerate(titles)]}
    server.routes["/api/items/1"] = {"children": []}
    empty = await fetch("hackernews", Reply(index, headers={"ETag": '"a"'}))
    assert (await fetch("hackernews", index, empty.validators)).unchanged
    server.routes["/api/items/1"] = SAMPLES["hackernews"][0]
    assert ids(await fetch("hackernews", index, empty.validators)) == [1]


async def test_replies_in_a_search_of_comments_are_left_out(fetch):
    hit = {"story_id": 9, "comment_text": "Acme | Designer | Remote"}
    hits = [hit | {"objectID": "1", "parent_id": 9}, hit | {"objectID": "2", "parent_id": 1}]
    assert ids(await fetch("hackernews", {"hits": hits, "nbPages": 1})) == [1]


async def test_descriptions_come_from_an_address_beside_the_list(client, server):
    server.routes["/x/postings"] = smartrecruiters([7], 1)
    sections = {"jobDescription": {"title": "The job", "text": "<p>Soup</p>"}}
    server.routes["/x/postings/7"] = {"jobAd": {"sections": sections}}
    source = Source(name="acme", type="smartrecruiters", url=f"{server.url}/x/postings?limit=20")
    [posting] = (await collect(client, source, Validators())).postings
    assert (await describe(client, source, posting)).description == "<h3>The job</h3><p>Soup</p>"
