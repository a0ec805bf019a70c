import feedparser
import lxml.html

from tests.support.jobs import close, save
from tests.support.markup import assert_harmless
from tests.support.readers import PASSWORD, texts

MARKUP = "</textarea><script>alert(1)</script> {{ 7 * 7 }} <img src=x onerror=alert(1)> &amp;"


async def test_following_fills_in_and_unfollowing_removes(guest, redis):
    author, fan = await guest("author"), await guest("fan")
    await author.say("Before")
    profile = await fan.submit("/u/AUTHOR", "/follow")
    assert texts(profile, ".profile p > *")[:3] == ["1 post", "1 follower", "0 following"]
    await author.say("After")
    assert redis.lrange("posts:2", 0, -1) == ["2", "1"]
    await fan.say("Mine")
    assert await fan.sees() == ["Mine", "After", "Before"]
    assert "fan" in texts(await fan.get("/u/author/followers"), ".people a")[0]
    await fan.submit("/u/author", "/unfollow")
    assert await fan.sees() == ["Mine"]
    assert await (await guest()).sees("/timeline") == ["Mine", "After", "Before"]


async def test_a_job_that_matches_a_search_and_a_company_is_shown_once(guest, store, jobs):
    reader = await guest("reader")
    assert (await reader.submit("/?q=rust", "/follow")).url.query == b"q=rust"
    assert await reader.sees() == ["Rust Engineer"]
    await reader.submit("/jobs/acme/1", "/follow")
    assert await reader.sees() == ["Python Engineer", "Rust Engineer"]
    await reader.submit("/?q=RUST", "/unfollow")
    await close(store, jobs[0])
    assert await reader.sees() == ["Rust Engineer"]
    await reader.submit("/home", "/unfollow")
    assert await reader.sees() == []


async def test_a_bad_search_or_oneself_cannot_be_followed(guest):
    reader = await guest("reader")
    for q in ("", "(rust", "salary:>lots", "word" * 200):
        answer = await reader.submit("/?q=rust", "/follow", q=q)
        assert answer.status_code == 400 and "search" in texts(answer, "[role=alert]")[0]
    _, fields = await reader.form("/home", "/home")
    assert (await reader.post("/u/reader/follow", data=fields)).status_code == 400
    assert (await reader.post("/u/nobody/follow", data=fields)).status_code == 404


async def test_a_bad_post_is_explained_and_kept(guest, redis):
    reader = await guest("reader")
    blanks = ["", " \u202e ", "\u200b \ufeff", "\u3164"]
    for typed, cause in [*((blank, "empty") for blank in blanks), (MARKUP * 100, "too long")]:
        answer = await reader.say(typed)
        assert answer.status_code == 400 and cause in texts(answer, ".composer .mistake")[0]
        assert texts(answer, "textarea") == [typed]
    assert (await reader.say("x" * 300_000)).status_code == 413
    assert not redis.exists("timeline")
    await reader.say("🙂" * 498 + "\r\n!")
    assert await reader.sees() == ["🙂" * 498 + "\n!"]


async def test_posts_and_jobs_stay_text_in_pages_and_the_feed(guest, store, awkward_jobs):
    await save(store, *awkward_jobs)
    reader = await guest("reader")
    await reader.submit("/?q=role", "/follow")
    await reader.submit("/jobs/acme/con", "/follow")
    await reader.submit("/jobs/acme/con", "/home", body=f"{MARKUP}\x1b\x00\u202e")
    for path in ("/home", "/timeline", "/u/reader", "/timeline?job=acme:con"):
        assert_harmless((await reader.get(path)).text)
        assert (await reader.sees(path))[0] == MARKUP
    feed = feedparser.parse((await reader.get(await new_feed(reader))).content, sanitize_html=False)
    assert not feed.bozo and len(feed.entries) > len(awkward_jobs)
    for entry in feed.entries:
        assert_harmless(entry.content[0].value)
    assert MARKUP in lxml.html.fromstring(feed.entries[0].content[0].value).text_content()


async def test_only_its_author_can_delete_a_post(guest):
    author, other = await guest("author"), await guest("other")
    await author.say("Mine")
    _, fields = await other.form("/home", "/home")
    assert (await other.post("/posts/1/delete", data=fields)).status_code == 404
    assert (await (await guest()).post("/posts/1/delete")).url.path == "/login"
    assert await other.sees("/timeline") == ["Mine"]
    await author.submit("/home", "/delete")
    assert await other.sees("/timeline") == await author.sees() == []


async def test_deleting_a_post_among_a_job_s_posts_stays_there(guest):
    author = await guest("author")
    await author.submit("/jobs/acme/1", "/home", body="Ask me")
    answer = await author.submit("/timeline?job=acme:1", "/delete")
    assert answer.url.raw_path == b"/timeline?job=acme:1"


async def test_older_pages_follow_on(guest):
    reader = await guest("reader")
    action, fields = await reader.form("/home", "/home")
    for number in range(32):
        await reader.post(action, data=fields | {"body": str(number)}, follow_redirects=False)
    for path in ("/home", "/timeline", "/u/reader"):
        [older] = lxml.html.fromstring((await reader.get(path)).text).xpath(
            "//a[@rel='next']/@href"
        )
        assert await reader.sees(older) == ["1", "0"]
    for query in ("/home?before=x", "/members?skip=1e9", "/timeline?job=no:such", "/u/%00"):
        assert (await reader.get(query)).status_code == 404
    assert await reader.sees("/home?before=" + "9" * 18) == await reader.sees()


async def test_a_reader_s_pages_are_never_cached_or_shared(guest):
    reader, stranger = await guest("secretive"), await guest()
    for path in ("/", "/?q=rust", "/jobs/acme/1", "/home", "/account", "/timeline"):
        own = await reader.get(path)
        assert "secretive" in own.text and own.headers["cache-control"] == "private, no-store"
        assert 'name="csrf"' not in (await stranger.get(path)).text
    assert (await stranger.get("/account")).url.path == "/login"
    back = await stranger.submit("/account", "/login", username="secretive", password=PASSWORD)
    assert back.url.path == "/account"


async def new_feed(reader):
    page = lxml.html.fromstring((await reader.submit("/account", "/feed")).text)
    return page.xpath("string(//input[@readonly]/@value)")


async def test_the_private_feed_needs_no_cookie_and_can_be_replaced_and_revoked(guest):
    reader, program = await guest("reader"), await guest()
    await reader.submit("/?q=rust", "/follow")
    await reader.say("Hello")
    first = await new_feed(reader)
    answer = await program.get(first)
    assert answer.headers["cache-control"] == "private, no-store"
    titles = [entry.title for entry in feedparser.parse(answer.content).entries]
    assert titles == ["reader: Hello", "Rust Engineer at Acme (Berlin)"]
    second = await new_feed(reader)
    assert [(await program.get(url)).status_code for url in (first, second)] == [404, 200]
    await reader.submit("/account", "/revoke")
    assert (await program.get(second)).status_code == 404
