import base64
import copy
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from email.utils import format_datetime, formatdate

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sources.adapter import Document
from sources.adapters import ADAPTERS
from sources.formats.dates import read_deadline, read_time
from sources.formats.values import salary
from sources.listing import SourceError
from sources.mapping import Fields
from sources.posting import Salary
from sources.recognise import from_reply
from tests.sources.samples import JAN_1, LINK, SAMPLES, as_bytes, harvest, read

JSON_TYPES = [type_ for type_, (body, _) in SAMPLES.items() if not isinstance(body, str)]


@pytest.mark.parametrize("type_", ADAPTERS)
def test_fields_are_mapped(type_):
    body, expected = SAMPLES[type_]
    expected = {"id": "1", "title": "Cook", "url": LINK} | expected
    if expected.get("salary"):
        expected["salary"] = Salary(*expected["salary"])
    [posting] = read(type_, body)
    assert {field: getattr(posting, field) for field in expected} == expected


@pytest.mark.parametrize("type_", ADAPTERS)
def test_a_reply_is_known_by_its_shape(type_):
    url = "https://mirror.example/x"
    assert from_reply(Document(as_bytes(SAMPLES[type_][0]), url), url).type == type_


@pytest.mark.parametrize("type_", ADAPTERS)
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html><body><p>Log in<br></body></html>", "web page"),
        (b"<html><body>Log in</body></html>", "web page"),
        (b"\x89PNG\xff\x00garbage", "is not"),
        (b'{"error": "no such board"}', "no list of jobs|is not"),
        (b"[" * 100_000, "nested|is not"),
    ],
    ids=["empty", "html", "xhtml", "binary", "error", "deep"],
)
def test_a_reply_that_is_no_list_is_an_error_and_not_an_empty_board(type_, body, cause):
    with pytest.raises(SourceError, match=cause):
        read(type_, body)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


def places_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


@pytest.mark.parametrize("type_", JSON_TYPES)
@given(number=st.integers(0, 1000), value=VALUES)
def test_any_value_anywhere_gives_sound_postings_or_a_source_error(type_, number, value):
    body = copy.deepcopy(SAMPLES[type_][0])
    places = list(places_in(body))
    holder, key = places[number % len(places)]
    holder[key] = value
    try:
        postings = read(type_, body)
    except SourceError:
        return
    for posting in postings:
        assert posting.id and posting.title and posting.url.lower().startswith("http")
        f"{posting.id}{posting.title}{posting.company}{posting.description}".encode()


def test_a_bad_item_is_skipped_and_counted_but_still_listed():
    good = {"id": 1, "title": "Cook", "url": LINK}
    result = harvest("json", [good, None, {"id": 2}, good | {"id": 3, "url": "javascript:go()"}])
    assert (list(result.postings), result.skipped) == (["1"], 3)
    assert list(result.unreadable_ids) == ["2", "3"]


def test_text_comes_out_as_one_plain_line():
    title = " Cook\x1b[2J\u202e\n\tR&amp;D &copy <b>\ud800"
    job = {"id": "x" * 5000, "title": title, "url": "/j/a b", "description": "a\0b\udc00"}
    [posting] = read("json", [job | {"company": "y" * 5000}])
    assert posting.title == "Cook[2J R&D &copy <b>"
    assert (posting.url, posting.description) == ("https://acme.example/j/a%20b", "ab")
    assert (len(posting.id), len(posting.company)) == (64, 200)


def test_a_relative_link_never_carries_the_key_in_the_source_address():
    [posting] = read("json", [{"title": "Cook", "url": "#1"}])
    assert posting.url == "https://acme.example/jobs#1"


def test_remote_ok_never_shows_our_address_however_it_words_the_request():
    tag = "R" + base64.b64encode(b"2001:db8::17").decode()
    job = {"id": 1, "position": "Cook", "url": LINK, "description": f"(Remote) Quote {tag}, #{tag}"}
    assert read("remoteok", [job])[0].description == "(Remote) Quote , "


def test_pay_that_the_employer_hides_stays_hidden():
    job = SAMPLES["ashby"][0]["jobs"][1] | {"shouldDisplayCompensationOnJobPostings": False}
    assert read("ashby", {"jobs": [job]})[0].salary is None


def test_json_fields_are_mapped_in_the_config():
    fields = Fields(
        items="result.openings",
        id="ref",
        title="name.en",
        url="join('', ['https://acme.example/j/', slug])",
        location="offices[].city",
        workplace="is_remote",
        salary_min="pay[0]",
        currency="'EUR'",
        period="'monthly'",
    )
    job = {"ref": 7, "name": {"en": "Cook"}, "slug": "cook", "is_remote": True, "pay": ["2,500"]}
    job["offices"] = [{"city": "Bonn"}, {"city": "Ulm"}]
    result = harvest("json", {"result": {"openings": [job, {"ref": 8}]}}, fields=fields)
    [posting] = result.postings.values()
    assert (posting.url, posting.location) == ("https://acme.example/j/cook", "Bonn; Ulm")
    assert (posting.workplace, posting.salary) == ("remote", Salary(2500, None, "EUR", "month"))
    assert result.skipped == 1


def test_an_empty_json_board_is_no_error():
    assert read("json", {"jobs": []}) == []


@pytest.mark.parametrize(
    "text",
    [
        "1767225600",
        "1767225600000",
        "1767225600.5",
        "2026-01-01",
        "2026/1/1",
        "20260101",
        "2026-01-01T00:00:00Z",
        "2026-01-01t00:00:00.1234567z",
        "2026-01-01 01:00:00 +0100",
        "2026-01-01 00:00:00 UTC",
        "Thu, 01 Jan 2026 00:00:00 Z",
        "Wed, 31 Dec 2025 19:00:00 EST",
        "Thu, 01 Jan 2026 01:00:00 CET",
        "Thu, 01 Jan 2026 05:30:00 +05:30",
        "Thu, 01 Jan 2026 02:00:00 GMT+0200",
        "Thu Jan 01 00:00:00 UTC 2026",
        "1 Jan 2026",
        "1.1.2026",
        "31/12/2025 23:00 -0100",
        "12/31/2025 23:00 -0100",
        "January 1, 2026",
        "Thursday, January 1, 2026 - 00:00",
        "Jan 1, 2026 12:00 AM",
        "Dec 31, 2025 7:00 PM EST",
        "12/31/2025 7:00:00 pm -0500",
    ],
)
def test_dates(text):
    assert read_time(text) == JAN_1


@pytest.mark.parametrize("text", ["", "0", "soon", "01/02/2026", "2026-13-01", "0001-01-01"])
def test_what_is_no_date_is_not_guessed(text):
    assert read_time(text) is None


@given(st.text("0123456789 -:+,./TZJanuUC", max_size=30))
def test_any_text_is_a_plausible_time_or_none(text):
    assert 0 < (read_time(text) or 1) < 1e11


@given(st.integers(10**9, 4 * 10**9), st.integers(-720, 840))
def test_the_dates_of_rss_in_any_zone(seconds, minutes):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=minutes)))
    assert read_time(format_datetime(moment)) == seconds
    assert read_time(formatdate(seconds, usegmt=True)) == seconds


def test_remote_ok_never_shows_our_address_however_it_words_the_tag():
    job = {"id": 1, "position": "Cook", "url": "/1", "description": "Ruby. Say #RMTkyLjAuMi4x"}
    assert read("remoteok", [job])[0].description == "Ruby. Say "


def test_sept_is_september():
    assert read_time("Tue, 01 Sept 2026 10:00:00 GMT") == read_time("2026-09-01T10:00Z")


def test_a_closing_date_lasts_all_day():
    assert read_deadline("2025-12-31") == JAN_1 - 1


def test_pay_per_a_period_we_cannot_state_is_left_out():
    assert salary("2000", "", "USD", "2 WEEK") is None
    assert salary("2000", "", "USD", "bi-week-salary") is None


def test_settings_and_a_fetch_that_parses_nothing_load_no_parser():
    code = "import sys, sources.settings; print(*sys.modules); import sources.collect; "
    code += "print(*sys.modules)"
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    parsers = {"lxml", "feedparser", "ftfy", "jmespath", "httpx"}
    assert not (parsers | {"httpcore"}) & set(lines[0].split())
    assert not parsers & set(lines[1].split())


def test_a_whole_amount_stays_whole_when_stored_and_read():
    stored = msgspec.json.encode(salary("70000", "70000.5", "EUR", "year"))
    assert msgspec.json.encode(msgspec.json.decode(stored, type=Salary)) == stored
