import asyncio
import hashlib
import threading
import time

import lxml.html
import pytest

from aggregator.readers import accounts, logins, passwords
from tests.support.readers import PASSWORD, texts
from web.readers.guards import client_address, local_path


async def test_without_the_setting_there_are_no_routes(site):
    for path in ("/signup", "/login", "/home", "/timeline", "/u/a", "/members"):
        assert (await site.get(path)).status_code == 404
    assert "/login" not in (await site.get("/")).text


async def test_only_a_hash_and_a_digest_are_stored(guest, redis):
    token = (await guest("Reader")).cookies["jobwire"]
    user = redis.hgetall("user:1")
    assert user.pop("password").startswith("$argon2id$")
    assert user == {"username": "Reader", "auth": hashlib.sha256(token.encode()).hexdigest()}
    assert redis.hgetall("auths") == {user["auth"]: "1"}


@pytest.mark.parametrize("base_url", ["", "https://jobs.example"])
async def test_the_cookie_is_guarded_and_secure_on_https(open_site, base_url):
    visitor = await (await open_site(base_url))()
    cookie = (await visitor.enter("/signup", "reader")).history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert ("Secure" in cookie) == cookie.startswith("__Host-") == bool(base_url)


async def test_of_two_sign_ups_at_once_one_gets_the_name(guest, redis):
    names = ["reader", "READER", "Reader", "reaDer"]
    guests = [await guest() for _ in names]
    answers = await asyncio.gather(*map(lambda g, name: g.enter("/signup", name), guests, names))
    assert sorted(answer.status_code for answer in answers) == [200, 400, 400, 400]
    assert redis.hlen("users") == redis.zcard("users_by_time") == 1


async def test_a_bad_sign_up_is_explained_and_keeps_the_name(guest, redis):
    visitor = await guest()
    bad_names = ["", "n" * 31, "two words", '"><img src=x>', "аdmin", "../x", "-x"]
    cases = [(name, PASSWORD, "username") for name in bad_names]
    for name, password, about in [
        *cases,
        ("ok", "short", "password"),
        ("ok", "p" * 257, "password"),
    ]:
        answer = await visitor.enter("/signup", name, password)
        assert answer.status_code == 400 and about in texts(answer, ".mistake")[0]
        assert field_value(answer, "username") == name and password not in answer.text
    assert not redis.exists("users")


def field_value(answer, name):
    return lxml.html.fromstring(answer.text).xpath(f"string(//input[@name='{name}']/@value)")


async def test_logging_out_ends_that_log_in_and_no_other(guest, redis):
    laptop, phone, copy = await guest("reader"), await guest(), await guest()
    await phone.enter("/login", "READER")
    copy.cookies.update(phone.cookies)
    assert await copy.is_logged_in()
    await phone.submit("/home", "/logout")
    assert [await each.is_logged_in() for each in (laptop, phone, copy)] == [True, False, False]
    await laptop.submit("/home", "/logout")
    assert not redis.exists("auths") and redis.hget("user:1", "auth") == ""


async def test_log_ins_are_bounded_in_number_and_age(guest, store, redis):
    await guest("reader")
    hashed, now = redis.hget("user:1", "password"), time.time()
    tokens = [await logins.log_in(store, "1", hashed, now + number) for number in range(12)]
    assert redis.hlen("auths") == 10
    assert not await logins.identify(store, tokens[1], now)
    assert await logins.identify(store, tokens[2], now)
    assert not await logins.identify(store, tokens[2], now + logins.LOGIN_LIFETIME + 60)


async def test_changing_the_password_logs_out_everywhere_else(guest):
    here, there = await guest("reader"), await guest()
    await there.enter("/login", "reader")
    wrong = await here.submit("/account", "/password", password="a guess", new_password="x" * 8)
    assert texts(wrong, ".mistake") == ["That isn't your current password."]
    await here.submit("/account", "/password", password=PASSWORD, new_password="новый пароль")
    assert await here.is_logged_in() and not await there.is_logged_in()
    assert (await there.enter("/login", "reader")).status_code == 400
    assert (await there.enter("/login", "reader", "новый пароль")).url.path == "/home"


async def test_deleting_an_account_leaves_nothing_of_it(guest, redis):
    stayer, leaver = await guest("stayer"), await guest("leaver")
    await stayer.submit("/u/leaver", "/follow")
    await leaver.submit("/u/stayer", "/follow")
    await leaver.submit("/?q=rust", "/follow")
    await leaver.submit("/account", "/feed")
    await leaver.say("Goodbye")
    assert (await leaver.submit("/account", "/delete", password="a guess")).status_code == 400
    await leaver.submit("/account", "/delete", password=PASSWORD)
    assert await stayer.sees() == await stayer.sees("/timeline") == []
    assert (await stayer.get("/u/leaver")).status_code == 404
    for pattern in (
        "[upr]*:2",
        "post:*",
        "follow*",
        "readers:topics",
        "readers:feeds",
        "*:items:*",
    ):
        assert redis.keys(pattern) == []
    assert redis.hvals("users") == redis.hvals("auths") == redis.hvals("readers:names") == ["1"]


async def test_forms_need_their_own_token_and_their_own_site(guest):
    reader, other = await guest("reader"), await guest("other")
    _, theirs = await other.form("/home", "/home")
    for csrf in ("", "é", theirs["csrf"]):
        assert (await reader.submit("/home", "/home", body="x", csrf=csrf)).status_code == 403
    for headers in (
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert (await reader.submit("/home", "/home", headers, body="x")).status_code == 403
        assert (await other.enter("/login", "reader", **headers)).status_code == 403
    assert (await reader.get("/logout")).status_code == 405
    await reader.submit("/home", "/home", {"Origin": str(reader.base_url)}, body="Mine")
    assert await reader.sees() == ["Mine"]


async def test_guessing_is_limited_without_locking_out_the_owner(open_site):
    guest = await open_site(proxies=1)
    owner, guesser = await guest("reader"), await guest()
    for number in range(11):
        claimed = {"X-Forwarded-For": f"198.51.100.{number}, 203.0.113.7"}
        answer = await guesser.enter("/login", "reader", f"guess {number}", **claimed)
        assert answer.status_code == (400 if number < 10 else 429)
    assert int(answer.headers["retry-after"]) > 0
    assert (await guesser.enter("/login", "reader", **claimed)).status_code == 429
    answer = await owner.enter("/login", "reader", **{"X-Forwarded-For": "203.0.113.8"})
    assert answer.url.path == "/home"


async def test_a_reset_password_works_at_once_after_too_many_guesses(guest, store):
    forgetful = await guest("reader")
    answers = [await forgetful.enter("/login", "reader", "was it this") for _ in range(11)]
    assert answers[-1].status_code == 429
    await accounts.set_password(store, "1", await passwords.hash_password("a new one"))
    assert (await forgetful.enter("/login", "reader", "a new one")).url.path == "/home"


async def test_sign_ups_and_posts_are_limited(open_site, redis):
    guest = await open_site(signups_per_hour=1, posts_per_hour=1)
    reader, late = await guest("reader"), await guest()
    answer = await late.enter("/signup", "late", **{"X-Forwarded-For": "203.0.113.7"})
    assert answer.status_code == 429
    await reader.say("One")
    answer = await reader.say("Two")
    assert (answer.status_code, texts(answer, "textarea")) == (429, ["Two"])
    assert all(redis.ttl(key) > 0 for key in redis.keys("readers:rate:*"))


async def test_a_burst_of_log_ins_hashes_two_at_a_time_and_sheds_the_excess(monkeypatch):
    go, threads = threading.Event(), set()

    class Hasher:
        def hash(self, password):
            threads.add(threading.get_ident())
            return go.wait()

    monkeypatch.setattr(passwords, "_HASHER", Hasher())
    burst = [asyncio.create_task(passwords.hash_password(PASSWORD)) for _ in range(210)]
    await asyncio.sleep(0)
    go.set()
    outcomes = await asyncio.gather(*burst, return_exceptions=True)
    assert outcomes.count(True) == 200 and "Try again" in str(outcomes[-1])
    assert len(threads) <= 2 and threading.get_ident() not in threads


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "proxies", "expected"),
    [
        ("192.0.2.1", ["203.0.113.7"], 0, "192.0.2.1"),
        ("192.0.2.1", [], 1, "192.0.2.1"),
        ("192.0.2.1", ["nonsense"], 1, "192.0.2.1"),
        ("192.0.2.1", ["x, 203.0.113.7", "192.0.2.2"], 2, "203.0.113.7"),
        ("::ffff:192.0.2.1", [], 0, "192.0.2.1"),
        ("2001:db8::1:2:3:4", [], 0, "2001:db8::/64"),
    ],
)
def test_the_address_that_is_counted(peer, forwarded_for, proxies, expected):
    assert client_address(peer, forwarded_for, proxies) == expected


def test_a_log_in_leads_only_to_this_site():
    assert local_path("/?q=c%2B%2B+is:remote", "") == "/?q=c%2B%2B+is:remote"
    for path in ("//x.example", "/\\x.example", "/\t/x.example", "https://x.example", "/a\r\nb"):
        assert local_path(path, "/home") == "/home"
