import pytest
from hypothesis import given
from hypothesis import strategies as st

from sources.formats.adverts import read_advert

ADVERTS = [
    ("Acme | Data Engineer | Ulm, Germany | Full-time", "Acme", "Data Engineer", "Ulm, Germany"),
    ("Acme (YC W21) | REMOTE (US) | $150k | Sr. SRE", "Acme", "Sr. SRE", "REMOTE (US)"),
    ("Acme | Tartu | Onsite | Designer | acme.example", "Acme", "Designer", "Tartu; Onsite"),
    ("Acme|Tech Lead|Fintech|Remote", "Acme", "Tech Lead", "Remote"),
    ("Senior Rust Engineer | Acme | Oslo", "Acme", "Senior Rust Engineer", "Oslo"),
    ("Remote | Backend Engineer | Anywhere", "Remote", "Backend Engineer", "Anywhere"),
    ("Acme - iOS Developer - Toronto - Full time", "Acme", "iOS Developer", "Toronto"),
    ("Acme | Designer | Austin, TX | US citizens only", "Acme", "Designer", "Austin, TX"),
    ("Acme | Web Engineer (Remote, EU)", "Acme", "Web Engineer (Remote, EU)", "Remote, EU"),
    ("Acme | Paris<p>We need help.<p>* Data Analyst: https://a.example/1<p>* Designer",
     "Acme", "Data Analyst; Designer", "Paris"),
    ("Acme | Multiple roles | Paris<p>* Data Analyst", "Acme", "Multiple roles", "Paris"),
    ("Company: Acme<p>Role: QA Engineer<p>Location: Lima", "Acme", "QA Engineer", "Lima"),
    ("Acme is hiring a senior data engineer to tend pipes.", "Acme", "Senior data engineer", ""),
    ("Acme ( <a href=\"x\">https:&#x2F;&#x2F;acme.example</a> ) | R&amp;D Lead | NYC",
     "Acme", "R&D Lead", "NYC"),
    ("Leeds, MA - Acme - Designer", "Acme", "Designer", "Leeds, MA"),
    ("Acme | Engineer: Payments, $90k | Location: NYC", "Acme", "Engineer: Payments", "NYC"),
    ("Acme is hiring designers in New York.", "Acme", "Designers", "New York"),
    ("Acme | Remote | Full-time<p>We make soup.", "Acme", "", "Remote"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "company", "role", "place"), ADVERTS)
def test_adverts(text, company, role, place):
    advert = read_advert(text)
    assert (advert.company, advert.role, advert.place) == (company, role, place)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[flagged]",
        "Why is the thread late this month?",
        "I applied for the engineer role last month and never heard back.",
        "Location: Lima<p>Remote: yes<p>Willing to relocate: no<p>Title: Engineer",
        "SEEKING WORK | Remote | Rust Developer",
    ],
)
def test_chatter_and_job_seekers_are_no_adverts(text):
    assert read_advert(text) is None


def test_only_pay_is_taken_for_pay():
    headline = "Acme | $9M raised | Remote (from 3 countries) | 401k | NYC up to $90k"
    assert read_advert(headline).pay == "up to $90k"


PIECES = ["|", " - ", "<p>", "(", ")", ":", " ", "Acme", "Engineer", "Remote", "https://a.b", "$5k"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_is_an_advert_that_names_something_or_none(text):
    advert = read_advert(text)
    assert advert is None or advert.company or advert.role
