"""Each service, against its fake."""

import asyncio
import json
import logging
import time

import pytest
from msgspec.structs import replace

from publisher.aside import dismiss, set_aside
from publisher.check import check_channel
from publisher.status import channel_statuses
from tests.support.fake_channels import (
    FAKES,
    FakeBluesky,
    FakeDiscord,
    FakeMastodon,
    FakeSlack,
    FakeTelegram,
    FakeWebhook,
    FakeX,
)
from tests.support.fake_channels.chats import refusal
from tests.support.fake_channels.x import problem
from tests.support.jobs import close
from tests.support.publishing import counts, drain, ids, on, publisher, queue, running, until
from tests.support.servers import Reply, free_port

RECOVERING = (FakeX, FakeBluesky, FakeMastodon, FakeWebhook)
BLIND = (FakeDiscord, FakeSlack, FakeTelegram)


async def status(store, channel):
    return (await channel_statuses(store, [channel], time.time()))[0]


@on(*FAKES)
async def test_each_job_is_posted_once(store, fake):
    await queue(store, 1, title="QA_lead [m/f] *new")
    await queue(store, 2, title="Cook", location="Oslo")
    assert await drain(store, fake.settings())
    assert await drain(store, fake.settings())
    assert fake.texts[0].replace("\\", "") == "QA_lead [m/f] *new at Acme https://jobs.example/1"
    assert fake.texts[1:] == ["Cook at Acme (Oslo) https://jobs.example/2"]
    assert await counts(store, fake.settings()) == {"sent": 2}


@on(*RECOVERING)
async def test_no_fault_loses_or_doubles_a_post(store, fake):
    fake.refuses_duplicates = fake.honours_keys = False
    faults = ["drop after", "drop before", "500 after", "500 before", "garble after", "429"]
    fake.faults.extend(faults)
    await queue(store, *range(6), company="R&D <Labs>", tags=["python"])
    assert await drain(store, fake.settings())
    assert sorted(ids(fake.texts)) == list("012345")
    assert await counts(store, fake.settings()) == {"sent": 6}


@on(*BLIND)
async def test_a_doubt_is_shown_and_never_resent(store, fake):
    fake.faults.extend(["drop after", "500 before", "garble after", "429"])
    await queue(store, 1, 2, 3, 4)
    assert not await drain(store, fake.settings())
    assert await drain(store, fake.settings())
    assert ids(fake.texts) == ["1", "3", "4"]
    assert await counts(store, fake.settings()) == {"sent": 1, "unknown": 3}


@on(FakeX, FakeMastodon)
async def test_a_look_up_tells_apart_jobs_that_share_a_link_or_a_title(store, fake):
    fake.faults.extend([None, "drop before", None, "drop before"])
    await queue(store, 1, 2, url="https://board.example/")
    await queue(store, 3, 4, title="Cook")
    assert await drain(store, fake.settings())
    assert len(set(fake.texts)) == len(fake.texts) == 4


@on(FakeX, FakeMastodon)
async def test_a_look_up_reads_past_the_first_page(store, fake):
    fake.refuses_duplicates = fake.honours_keys = False

    def post_then_bury(request):
        fake.on_post = lambda request: None
        fake.serve(request)
        for number in range(120):
            fake.add(f"something else {number}", {})
        return "drop before"

    fake.on_post = post_then_bury
    await queue(store, 1)
    assert await drain(store, fake.settings())
    assert len(fake.attempts) == 1


async def test_nothing_is_resent_while_the_timeline_is_unreadable(store, fake):
    fake.routes["/2/users/42/tweets"] = {"errors": [{"detail": "Authorization Error"}]}
    fake.faults.append("drop before")
    await queue(store, 1, 2)
    assert not await drain(store, fake.settings(), patience=0.03, longest_pause=0.5)
    assert ids(fake.texts) == ["2"]
    assert await counts(store, fake.settings()) == {"sent": 1, "unknown": 1}
    fake.routes.clear()
    assert await drain(store, fake.settings())
    assert ids(fake.texts) == ["2", "1"]


@on(*FAKES)
async def test_wrong_credentials_pause_the_channel_and_keep_its_queue(store, fake, caplog):
    fake.revoked, channel = True, fake.settings()
    await queue(store, 1, 2)
    assert await check_channel(store, channel)
    assert not await drain(store, channel)
    assert await counts(store, channel) == {"queued": 2}
    assert (await status(store, channel)).blocked
    assert "keeps its queue; next try in" in caplog.text

    fake.revoked = False
    assert await check_channel(store, channel) is None
    assert not fake.posts
    assert await drain(store, channel)
    assert ids(fake.texts) == ["1", "2"]
    assert not (await status(store, channel)).blocked


@on(*FAKES)
async def test_a_refused_post_is_set_aside_and_shows_no_secret(store, fake, caplog):
    caplog.set_level(logging.DEBUG)
    channel = fake.settings()
    echo = " ".join(getattr(channel, key) for key in channel.secret_keys)
    fake.faults.append(Reply({"message": f"no good\x1b[2J: {echo}"}, 400))
    await queue(store, 1, 2)
    assert not await drain(store, channel)
    assert ids(fake.texts) == ["2"]
    [post] = await set_aside(store, [channel.name])
    assert (post.stage, post.ref) == ("rejected", "board:1")
    assert post.reason.startswith("HTTP 400 no good[2J: [secret]")
    for secret in ("c0ffee", "abcd-efgh", "-jwt-", "whsec_"):
        assert secret not in post.reason + caplog.text


@on(*FAKES)
async def test_a_refused_connection_is_no_doubt(store, fake):
    key = "url" if "url" in fake.credentials() else "api_url"
    nowhere = fake.settings(**{key: f"http://127.0.0.1:{free_port()}"})
    await queue(store, 1)
    assert not await drain(store, nowhere, retry=0.1, longest_pause=0.1, patience=0)
    assert await counts(store, nowhere) == {"queued": 1}
    assert await drain(store, fake.settings())
    assert len(fake.posts) == 1


@on(*FAKES)
async def test_a_rate_limit_outlasts_the_run(store, fake):
    fake.retry_after = 600
    fake.faults.append("429")
    await queue(store, 1)
    assert await drain(store, fake.settings())
    assert await drain(store, fake.settings())
    assert len(fake.attempts) == 1
    assert (await status(store, fake.settings())).next_post_at == pytest.approx(
        time.time() + 600, abs=60
    )


@on(*FAKES)
async def test_a_closed_job_is_retracted_where_the_service_can(store, fake):
    channel = fake.settings(retract=True)
    first, _ = await queue(store, 1, 2)
    await drain(store, channel)
    await close(store, first)
    assert await drain(store, channel)
    if isinstance(fake, FakeSlack):
        assert await counts(store, channel) == {"sent": 2}
    else:
        assert ids(fake.texts) == ["2"]
        assert await counts(store, channel) == {"sent": 2, "retracted": 1}


@pytest.mark.parametrize(
    ("reply", "result"),
    [
        (problem(400, "Invalid", "https://api.x.com/2/problems/invalid-request"), "rejected"),
        (problem(402, "credits depleted"), "queued"),
        (problem(403, "cap", "https://api.twitter.com/2/problems/spend-cap-reached"), "queued"),
        (problem(403, "no", "https://api.x.com/2/problems/user-suspended"), "queued"),
        (problem(403, "You are not allowed to create a Tweet with duplicate content."), "sent"),
        (problem(403, "Posts are limited to a maximum of one cashtag"), "rejected"),
        (problem(404, "The Tweet contains an invalid URL."), "rejected"),
        (Reply({"errors": [{"message": "odd"}]}), "unknown"),
        (Reply({"errors": "odd"}, 429, {"x-rate-limit-reset": "soon"}), "queued"),
    ],
)
async def test_what_x_means_by_its_answers(store, fake, reply, result):
    fake.faults.append(reply)
    await queue(store, 1)
    await drain(store, fake.settings(), look_up=60, retry=60, longest_pause=60)
    assert await counts(store, fake.settings()) == {result: 1}


async def test_x_waits_for_the_latest_exhausted_limit(store, fake):
    now = int(time.time())
    headers = {
        "x-rate-limit-remaining": 50,
        "x-rate-limit-reset": now + 900,
        "x-user-limit-24hour-remaining": 0,
        "x-user-limit-24hour-reset": now + 7200,
    }
    fake.faults.append(Reply({"data": {"id": "1"}}, 201, headers))
    await queue(store, 1, 2)
    await drain(store, fake.settings())
    assert (await status(store, fake.settings())).next_post_at == pytest.approx(now + 7200, abs=30)


async def test_vague_refusals_in_a_row_pause_x(store, fake):
    fake.on_post = lambda request: problem(403, "You are not permitted to perform this action.")
    await queue(store, *range(6))
    assert not await drain(store, fake.settings())
    assert await counts(store, fake.settings()) == {"rejected": 3, "queued": 3}
    fake.on_post = lambda request: None
    assert await drain(store, fake.settings())
    assert sorted(ids(fake.texts)) == ["3", "4", "5"]


async def test_x_keeps_to_its_budget_and_pays_only_for_what_is_posted(store, fake):
    channel = fake.settings(monthly_budget=0.6)
    fake.faults.extend(["429", "drop before", "drop after"])
    await queue(store, *range(5))
    await drain(store, channel)
    assert len(fake.posts) == 3
    after = await status(store, channel)
    assert (after.spent, after.held_by) == (0.6, "monthly_budget")


async def test_x_without_links_is_cheap_and_credits_the_source(store, fake):
    await queue(store, 1, company="Booking.com")
    await drain(store, channel := fake.settings(links=False))
    assert fake.texts == ["Role 1 at Booking.\u200bcom via board"]
    assert (await status(store, channel)).spent == 0.015


async def test_check_notices_a_read_only_token(store, fake):
    fake.read_only = True
    assert "read-only" in await check_channel(store, fake.settings())


@on(FakeBluesky)
async def test_bluesky_logs_in_once_and_then_refreshes(store, fake):
    for run in range(20):
        await queue(store, run)
        assert await drain(store, fake.settings())
        if run % 5 == 0:
            fake.access_tokens.clear()
    assert (fake.logins, fake.refreshes, len(fake.posts)) == (1, 4, 20)
    fake.access_tokens.clear()
    fake.refresh_tokens.clear()
    await queue(store, "late")
    assert await drain(store, fake.settings())
    assert fake.logins == 2
    assert await check_channel(store, replace(fake.settings(), app_password="another"))


@on(FakeBluesky)
@pytest.mark.parametrize("path_length", [69, 400])
async def test_bluesky_marks_only_our_link_and_tags(store, fake, path_length):
    url = "https://jobs.example/" + "p" * path_length
    await queue(store, 1, title="é" * 260, url=url)
    await queue(store, 2, title="東京 #free https://evil.example", url=url, tags=["c++"])
    assert await drain(store, fake.settings())
    for post, tags in zip(fake.posts, ([], ["cpp"]), strict=True):
        features = [facet["features"][0] for facet in post.body["facets"]]
        assert [feature.get("uri") or feature["tag"] for feature in features] == [url, *tags]
        span = post.body["facets"][0]["index"]
        shown = post.text.encode()[span["byteStart"] : span["byteEnd"]].decode()
        assert shown == (url if path_length == 69 else url[:40] + "…")


@on(FakeBluesky)
@pytest.mark.parametrize("fault", ["drop after", "drop before"])
async def test_a_post_in_doubt_whose_job_closes_does_not_stay_up(store, fake, fault):
    channel = fake.settings(retract=True)
    fake.faults.append(fault)
    [job] = await queue(store, 1)
    await drain(store, channel, look_up=0.2, longest_pause=0.2, patience=0)
    await close(store, job)
    assert await drain(store, channel)
    assert (len(fake.attempts), fake.posts) == (1, [])


@on(FakeMastodon)
async def test_mastodon_uses_the_limit_of_its_server(store, fake):
    fake.limit = 100
    await queue(store, 1, title="Barista @everyone " + "x" * 200)
    assert await drain(store, fake.settings(visibility="unlisted"))
    assert fake.texts[0].startswith("Barista @\u200beveryone xxx")
    assert fake.posts[0].body["visibility"] == "unlisted"


@on(FakeMastodon)
async def test_mastodon_falls_back_on_its_key(store, fake):
    fake.may_read = False
    fake.faults.append("drop after")
    await queue(store, 1)
    assert await drain(store, fake.settings())
    assert (len(fake.attempts), len(fake.posts)) == (2, 1)
    assert "read:statuses" in await check_channel(store, fake.settings())


@on(FakeDiscord)
async def test_discord_pings_and_links_nothing_from_a_feed(store, fake):
    await queue(store, 1, title="@everyone [win](https://evil.example)")
    await drain(store, fake.settings(url=f"{fake.url}{fake.path}?thread_id=5"))
    assert fake.attempts[0].query == {"thread_id": "5", "wait": "true"}
    assert fake.posts[0].body["allowed_mentions"] == {"parse": []}
    assert fake.texts[0].startswith("@\u200beveryone \\[win\\]\\(https:\u200b//evil.\u200bexample")


@on(FakeSlack)
async def test_slack_reads_markup_only_in_our_link(store, fake):
    await queue(store, 1, title="<!channel> *now*", url="https://jobs.example/a|b>?x=1&y=2")
    await drain(store, fake.settings())
    words, link = (block["text"] for block in fake.posts[0].body["blocks"])
    assert (words["type"], words["text"]) == ("plain_text", "&lt;!channel&gt; *now* at Acme")
    assert link["text"] == "<https://jobs.example/a%7Cb%3E?x=1&amp;y=2>"
    assert "<" not in fake.posts[0].body["text"]


@on(FakeTelegram)
async def test_telegram_says_what_is_wrong_with_the_chat(store, fake):
    assert "chat not found" in await check_channel(store, fake.settings(chat_id=-5))
    fake.faults.append(refusal(400, "Bad Request: group was upgraded", migrate_to_chat_id=-1007))
    await queue(store, 1)
    await drain(store, fake.settings())
    assert "chat_id = -1007" in (await status(store, fake.settings())).blocked


@on(FakeWebhook)
async def test_a_webhook_repeats_the_same_id_and_body(store, fake):
    fake.faults.append("500 after")
    await queue(store, 1, description="<p>Long</p>")
    await drain(store, fake.settings())
    first, second = fake.events
    assert first == second
    assert (first[1]["type"], first[1]["data"]["source_id"]) == ("job.announced", "1")


@on(FakeBluesky)
async def test_bluesky_gets_another_key_if_one_is_refused(store, fake):
    slur = {"error": "InvalidRequest", "message": "Unacceptable slur in record key"}
    fake.faults.append(Reply(slur, 400))
    await queue(store, 1)
    assert await drain(store, fake.settings())
    assert len({attempt.json()["rkey"] for attempt in fake.attempts}) == 2


async def test_a_doubt_that_cannot_be_looked_up_can_be_dismissed(store, fake):
    fake.routes["/2/users/42/tweets"] = problem(403, "Forbidden")
    fake.faults.append("drop after")
    await queue(store, 1)
    await drain(store, fake.settings(), patience=0.03, longest_pause=0.5)
    [post] = await set_aside(store, ["x"])
    assert post.state == "unknown"
    await dismiss(store, [post], time.time())
    assert await counts(store, fake.settings()) == {}


@on(*RECOVERING)
async def test_a_post_that_the_service_always_fails_on_holds_up_no_other(store, fake):
    fake.on_post = lambda request: "500 before" if b"Role 1" in request.body else None
    await queue(store, 1, 2)
    async with running(publisher(store, fake.settings(min_gap="1h"))):
        await until(lambda: fake.posts)
    assert ids(fake.texts) == ["2"]


async def test_a_post_that_stands_back_lets_another_go_first_however_late_the_next_run(store, fake):
    refusal = problem(403, "You are not permitted to perform this action.")
    fake.on_post = lambda request: None if b"Role 5" in request.body else refusal
    await queue(store, 1, 2, 3, 4, 5)
    assert not await drain(store, fake.settings())
    await asyncio.sleep(0.1)
    await drain(store, fake.settings())
    assert ids(fake.texts) == ["5"]


@on(FakeX, FakeDiscord)
async def test_a_past_failure_does_not_fail_a_run_that_only_waits_for_its_gap(store, fake):
    channel, found = fake.settings(min_gap="10m"), isinstance(fake, FakeX)
    fake.faults.append("drop after")
    await queue(store, 1, 2)
    assert await drain(store, channel) == found
    assert await drain(store, channel)
    assert ((await status(store, channel)).error is None) == found


async def test_a_look_up_tells_apart_titles_that_differ_by_a_sign(store, fake):
    fake.faults.extend([None, "drop before"])
    await queue(store, 1, title="C++ Developer")
    await queue(store, 2, title="C# Developer")
    assert await drain(store, fake.settings(links=False))
    assert len(fake.posts) == 2


@pytest.mark.parametrize(
    ("urls", "result"), [([], "unknown"), ([{"expanded_url": "https://jobs.example/1"}], "sent")]
)
async def test_a_timeline_that_says_little_of_links_doubles_nothing(store, fake, urls, result):
    tweet = {"id": "5", "text": "Role 1 at Acme https://t.co/abc", "entities": {"urls": urls}}
    fake.routes["/2/users/42/tweets"] = {"data": [tweet], "meta": {}}
    fake.faults.append("drop after")
    await queue(store, 1)
    await drain(store, fake.settings())
    assert len(fake.attempts) == 1
    assert await counts(store, fake.settings()) == {result: 1}


@on(FakeTelegram)
async def test_telegram_deletes_in_the_chat_that_it_posted_to(store, fake):
    [job] = await queue(store, 1)
    await drain(store, fake.settings())
    await close(store, job)
    assert await drain(store, fake.settings(chat_id="@another", retract=True))
    assert (fake.requests[-1].json()["chat_id"], fake.posts) == ("@jobs", [])


@on(FakeDiscord)
async def test_a_short_token_in_an_address_is_a_secret_too(store, fake):
    fake.routes["/api/webhooks/1/t0ken123"] = Reply({"message": "bad token t0ken123"}, 401)
    problem = await check_channel(store, fake.settings(url=f"{fake.url}/api/webhooks/1/t0ken123"))
    assert problem == "HTTP 401 bad token [secret]"


@on(FakeBluesky)
async def test_bluesky_marks_a_link_with_no_space_around_it(store, fake):
    await queue(store, 1)
    await drain(store, fake.settings(template="詳細は{{ url }}まで"))
    [facet] = fake.posts[0].body["facets"]
    assert facet["features"][0]["uri"] == "https://jobs.example/1"


@on(FakeMastodon)
async def test_mastodon_falls_back_on_its_key_when_the_timeline_has_no_end(store, fake):
    fake.routes["/api/v1/accounts/verify_credentials"] = {"id": "9"}
    fake.routes["/api/v1/accounts/9/statuses"] = Reply(
        json.dumps([{"id": "1", "content": ""}] * 40)
    )
    fake.faults.append("drop after")
    await queue(store, 1)
    assert await drain(store, fake.settings())
    assert (len(fake.attempts), len(fake.posts)) == (2, 1)
