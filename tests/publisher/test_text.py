import json
from pathlib import Path
from urllib.parse import unquote

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from publisher.outcomes import Rejected
from publisher.text.compose import hashtags, job_text, notice_text
from publisher.text.disarm import BREAK, break_all, one_line, whole_link
from publisher.text.length import LINK, x_length
from sources.posting import Salary
from tests.support.jobs import make_job

CASES = json.loads((Path(__file__).parent / "twitter-text" / "length.json").read_text())
URL = "https://jobs.example/1"
TRICKY = st.lists(
    st.one_of(
        st.sampled_from([*"@＠#＃$./ \n\u200b\u202e\uffff東é", "://", "com", "👩‍💻"]),
        st.text(max_size=60),
    ),
    max_size=40,
).map("".join)


def tweet(job, template="", limit=280):
    return job_text(
        job,
        template=template,
        link=job.url,
        tags=hashtags(job, 3),
        disarm=break_all,
        fits=lambda text: x_length(text) <= limit,
    )


@pytest.mark.parametrize(
    "case",
    [
        case
        for section in CASES.values()
        for case in section
        if "punycode" not in case["description"]
    ],
    ids=lambda case: case["description"],
)
def test_length_agrees_with_twitter_text(case):
    assert x_length(case["text"]) == case["expected"]["weightedLength"]


@pytest.mark.parametrize(("text", "length"), [("🧑‍💻", 2), ("🇳🇴", 2), ("©", 2), ("a.io", 23)])
def test_length_of_what_the_cases_lack(text, length):
    assert x_length(text) == length


def test_the_least_important_part_gives_way_first():
    pay = Salary(50_000, 60_000, "EUR", "year")
    job = make_job(1, title="Senior cook", location="Oslo, Norway", salary=pay, tags=["go", "c#"])
    plain = f"Senior cook at Acme (Oslo, Norway) {URL}"
    texts = list(dict.fromkeys(tweet(job, limit=limit) for limit in range(280, 26, -1)))
    with_pay = texts[2]
    assert with_pay.startswith(f"{plain} · ") and "50" in with_pay
    assert texts[:4] == [f"{with_pay} #go #csharp", f"{with_pay} #go", with_pay, plain]
    assert texts.index(f"Senior cook at Acme {URL}") < texts.index(f"Senior cook {URL}")
    assert texts[-1] == f"S… {URL}"
    with pytest.raises(Rejected):
        tweet(job, limit=26)


def test_a_long_list_of_places_does_not_cost_the_pay():
    job = make_job(1, location="Oslo; " * 100, salary=Salary(5, 5, "EUR", "hour"))
    assert f"…) {URL} · " in tweet(job)


@given(TRICKY, TRICKY, TRICKY)
def test_any_job_fits_and_only_our_link_is_live(title, company, location):
    text = tweet(make_job(1, title=f"a{title}", company=company, location=location))
    assert x_length(text) <= 280
    assert LINK.findall(text) == [URL]
    live = r"[@＠#＃$.]\p{L}|://|[\p{Cc}\u202e\uffff]"
    assert not regex.search(live, text.replace(URL, ""))


def test_feed_text_is_data_to_the_template():
    job = make_job(1, title="{{ 7 * 7 }}", workplace="remote")
    assert tweet(job, "#jobs {{ title }}\n{{ workplace | upper }}") == "#jobs {{ 7 * 7 }}\nREMOTE"


@pytest.mark.parametrize(
    "text", ["👨‍👩‍👧‍👦", "🏳️‍🌈", "می\u200cخواهم", "C# or F#, $120k, CI/CD, v2.0"]
)
def test_harmless_text_is_left_alone(text):
    assert break_all(one_line(text)) == text


def test_commands_and_addresses_are_broken():
    assert break_all("/start 10.0.0.1") == f"/{BREAK}start 10.0.0.{BREAK}1"


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="%")))
def test_a_link_stays_one_link_to_the_same_place(path):
    link = whole_link(f"{URL}/{path}")
    assert unquote(link) == f"{URL}/{path}"
    assert not regex.search(r"[\s<>()\[\]|\"]|[^ -~]|[.,;:!]$|\W@", link)


def test_a_notice_is_cut_to_fit():
    assert notice_text("word " * 100, break_all, lambda text: len(text) <= 10) == "word word…"
