from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from aggregator.identity import (
    Sighting,
    canonical_link,
    company_key,
    find_opening,
    shared_links,
    sight,
)
from sources.durations import DAY
from sources.posting import Posting

UUID = "0a1b2c3d-1111-2222-3333-444455556666"
WORKDAY = "acme.wd5.myworkdayjobs.com"


def seen(ref, title="Welder", location="Bonn", *, company="Acme", url=None, day=0, shared=False):
    source, id = ref.split(":")
    url = f"https://{url or f'{source}.example/j/{id}'}"
    posting = Posting(id=id, title=title, company=company, location=location, url=url)
    return sight(source, posting, day * DAY, shared_link=shared)


def opening_of(sighting, *known, taken=()):
    candidates = [other for other in known if set(other.marks) & set(sighting.marks)]
    return find_opening(sighting, candidates, taken)


def same(a, b):
    verdict = opening_of(b, a) is not None
    assert (opening_of(a, b) is not None) == verdict
    return verdict


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("acme.example/careers?gh_jid=11", "job-boards.eu.greenhouse.io/acme/jobs/11?gh_src=x1"),
        ("boards.greenhouse.io/embed/job_app?for=a&token=11", "boards.greenhouse.io/a/jobs/11"),
        (f"jobs.lever.co/acme/{UUID}/apply", f"jobs.lever.co/Acme/{UUID}"),
        (f"jobs.ashbyhq.com/acme/{UUID}/application", f"acme.example/jobs?ashby_jid={UUID}"),
        (f"{WORKDAY}/en-US/Ext/job/Bonn/Welder_R-10234-1", f"{WORKDAY}/Ext/job/Cook_R-10234/apply"),
        (f"{WORKDAY}/E/job/B/W_R_77", "wd5.myworkdaysite.com/recruiting/acme/E/job/B/W_R_77"),
        ("jobs.smartrecruiters.com/A/74400001-welder", "jobs.smartrecruiters.com/A/74400001"),
        ("apply.workable.com/j/AB12CD34EF", "apply.workable.com/acme/j/AB12CD34EF/apply/"),
        ("acme.icims.com/jobs/1612/welder/job?mobile=false", "acme.icims.com/jobs/1612/job"),
        ("acme.jobs.personio.de/job/55?display=en", "acme.jobs.personio.com/job/55"),
        ("acme.teamtailor.com/jobs/55-welder", "acme.teamtailor.com/de/jobs/55-schweisser"),
        ("acme.recruitee.com/o/welder", "acme.recruitee.com/o/welder/c/new"),
        ("acme.bamboohr.com/careers/12", "acme.bamboohr.com/jobs/view.php?id=12"),
        ("de.linkedin.com/jobs/view/welder-at-acme-401", "www.linkedin.com/jobs/view/401/"),
    ],
)
def test_a_posting_id_settles_it_whatever_the_words_and_dates(a, b):
    assert same(seen("x:1", url=a), seen("y:1", "Fitter", "Köln", company="", url=b, day=300))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("acme.example/careers?gh_jid=11", "acme.example/careers?gh_jid=12"),
        ("acme.example/careers?gh_jid=11", "boards.greenhouse.io/acme/jobs/12"),
        (f"{WORKDAY}/E/job/Welder_REQ-1", f"{WORKDAY}/E/job/Welder_REQ-2"),
        (f"{WORKDAY}/E/job/Welder_R2026-1", f"{WORKDAY}/E/job/Welder_R2026-2"),
    ],
)
def test_two_ids_in_one_system_are_two_jobs_whatever_the_words(a, b):
    assert not same(seen("x:1", url=a), seen("y:1", url=b))


def test_employers_number_their_postings_independently():
    assert not same(
        seen("x:1", url="acme.icims.com/jobs/100/job"),
        seen("y:1", company="Bolt", url="bolt.icims.com/jobs/100/job"),
    )
    assert not same(seen("x:100", "Nurse"), seen("y:100", "Welder"))


@pytest.mark.parametrize(
    ("url", "equal"),
    [
        ("https://acme.example/j/5/?utm_source=x&lang=fr", True),
        ("http://WWW.Acme.example/j/%35?ref=board#apply", True),
        ("https://acme.example:443/j/5", True),
        ("https://acme.example/j/5?id=2", False),
        ("https://acme.example/j/5?ref=A17", False),
        ("https://acme.example/j/5#/job/2", False),
        ("https://acme.example/J/5", False),
    ],
)
def test_canonical_link(url, equal):
    assert (canonical_link(url) == canonical_link("https://acme.example/j/5")) is equal


def test_one_link_on_two_boards_is_one_job_even_if_reworded():
    assert same(
        seen("x:1", "Software Engineer Intern", "", company="", url="acme.example/j/5"),
        seen("y:1", "SWE Intern", url="acme.example/j/5/?utm_source=x&lang=fr"),
    )


@pytest.mark.parametrize("url", ["acme.example/apply/41", "acme.example/apply/kitchen"])
def test_a_guid_may_change_while_the_link_stays(url):
    assert same(seen("x:41-cook", "Cook", url=url), seen("x:41-head-cook", "Head Cook", url=url))


def test_two_boards_that_credit_themselves_share_a_named_page():
    url = "acme.example/jobs/welder"
    assert same(seen("x:1", company="Xboard", url=url), seen("y:1", company="Yboard", url=url))


@pytest.mark.parametrize("source", ["x", "y"])
def test_a_link_reused_for_another_role_is_another_job(source):
    url = "acme.example/j/9"
    assert not same(seen("x:1", "Baker", url=url), seen(f"{source}:2", "Driver", url=url))


@pytest.mark.parametrize(
    "url",
    [
        "board.example/",
        "acme.example/en/work-at-acme.html",
        "jobs.lever.co/acme2",
        "a.example/jobs",
    ],
)
def test_a_careers_page_proves_nothing_about_different_wording(url):
    first = seen("x:1", "Data Analyst", url=url)
    assert not same(first, seen("x:2", "Junior Data Analyst", url=url))
    assert not same(first, seen("y:2", "Data Analyst", "Leeds", url=url))
    assert not same(first, seen("y:2", "Data Analyst", company="Bolt", url=url))
    assert not same(first, seen("x:2", "Data Analyst", url=url, day=100))


def test_a_board_that_sends_one_job_at_a_time_to_one_form():
    url = "forms.example/f/8812"
    first = seen("x:1", "Senior Data Engineer", url=url)
    assert not same(first, seen("x:2", "Senior Sales Engineer", url=url))
    assert not same(first, seen("x:2", "Senior Data Engineer", "Leeds", url=url))


def test_a_link_that_several_postings_share_proves_nothing():
    urls = ["https://a.example/j/1", "https://a.example/j/1/?utm_id=2", "https://a.example/j/3"]
    assert shared_links(Posting(id=url, title="Cook", url=url) for url in urls) == set(urls[:2])
    url = "a.example/j/1"
    assert not same(seen("x:1", "Cook", url=url, shared=True), seen("y:1", "Head Cook", url=url))


def test_ids_that_a_source_lists_together_never_merge():
    assert opening_of(seen("x:2"), seen("x:1"), taken={"x:1"}) is None


def test_a_legal_form_and_a_place_in_the_title_hide_no_copy():
    assert same(
        seen("x:1", "Welder (Bonn)", "Bonn", company="Acme Robotics GmbH"),
        seen("y:1", "Welder", "Bonn, Germany", company="Acme Robotics"),
    )


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Sr. Full-Stack Engineer (m/w/d)", "Senior Fullstack Engineer - Remote", True),
        ("Data Engineer II", "Data Engineer 2", True),
        ("New Grad: Engineer, Data", "Engineer – Data (New Grad)", True),
        ("Sales & Marketing Lead", "Sales and Marketing Lead (all genders)", True),
        ("Junior Data Analyst", "Data Analyst", False),
        ("Engineer I", "Engineer II", False),
        ("C++ Developer", "C# Developer", False),
        ("Remote Sensing Analyst", "Sensing Analyst", False),
        ("Assistant Manager", "Manager Assistant", False),
        ("Translator, Thai to Lao", "Translator, Lao to Thai", False),
        ("Sales Lead (Austria)", "Sales Lead (Poland)", False),
        ("Nurse (full-time)", "Nurse (part-time)", False),
        ("Manager, Office", "Manager", False),
        ("Nurse (Remote)", "Nurse (On-site)", False),
        ("Welder - Bonn, Germany", "Welder", True),
        ("Engineer - Bonn - QA", "Engineer", False),
        ("Engineer - Bonn - IT", "Engineer", False),
        ("🚀", "🍳", False),
    ],
)
def test_titles(a, b, expected):
    assert same(seen("x:1", a), seen("y:1", b)) is expected


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("NYC", "New York, NY, United States", True),
        ("München", "Munich, Germany (Hybrid)", True),
        ("Toronto; Vancouver", "Vancouver, BC, Canada", True),
        ("Remote - US", "United States", True),
        ("Remote", "Anywhere", True),
        ("Tinyville, MD", "US MD Tinyville", True),
        ("Oslo", "Lisbon", False),
        ("Berlin", "Germany", False),
        ("Remote", "Remote - US", False),
        ("Remote - Poland", "Remote - Mexico", False),
        ("Remote, Europe", "Remote, LATAM", False),
        ("Remote - Ontario, Canada", "Remote - Alberta, Canada", False),
        ("Remote - Texas", "Remote - Ohio", False),
        ("Cambridge, UK", "Cambridge, MA", False),
        ("Portland, OR", "Portland, ME", False),
        ("Tinyville, MD", "Smallville, MD", False),
        ("Tinyville, MD", "Tinyville, TX", False),
        ("London; Berlin", "Berlin; Paris", False),
        ("London - Soho", "London - Camden", False),
        ("Tinyville, New York", "New York, NY", False),
        ("Store 12, Leeds", "Store 14, Leeds", False),
        ("US East Coast", "US West Coast", False),
        ("Field team, Europe", "Field team, LATAM", False),
        ("", "", False),
        ("Multiple locations", "Multiple locations", False),
        ("2 Locations", "2 Locations", False),
    ],
)
def test_places(a, b, expected):
    assert same(seen("x:1", location=a), seen("y:1", location=b)) is expected


def test_structured_countries_count_as_the_place():
    def remote_in(source, country):
        fields = {"title": "Cook", "company": "Acme", "location": "Remote", "url": ""}
        return sight(source, Posting(id="1", countries=(country,), **fields), 0, shared_link=True)

    assert same(remote_in("x", "PL"), remote_in("y", "Poland"))
    assert not same(remote_in("x", "PL"), remote_in("y", "MX"))


def test_a_title_tells_apart_openings_that_name_the_same_places():
    assert not same(
        seen("x:1", "Welder (Bonn)", "Bonn; Leeds"), seen("y:1", "Welder (Leeds)", "Bonn; Leeds")
    )


@pytest.mark.parametrize("company", ["", "Confidential", "Stealth Startup", "N/A", "-"])
def test_an_unnamed_company_proves_nothing(company):
    assert not same(seen("x:1", company=company), seen("y:1", company=company))


def test_company_key():
    spellings = ["Smith & Søn", "The Smith and Son Co., Ltd.", "smith-son", "SMITHSON S.A."]
    assert {company_key(name) for name in spellings} == {"smithson"}
    assert company_key("Acme Labs") != company_key("Acme")
    assert company_key("Limited") == "limited"


def test_a_repost_weeks_later_is_the_same_job_and_months_later_a_new_one():
    assert same(seen("x:1"), seen("x:2", day=35))
    assert not same(seen("x:1"), seen("x:2", day=150))
    assert not same(seen("x:1"), seen("y:2", day=150))


def test_a_copy_does_not_bridge_two_postings():
    first = seen("acme:11", url="acme.example/?gh_jid=11")
    copy = replace(seen("y:1"), opening=first.opening)
    assert opening_of(seen("z:12", url="acme.example/?gh_jid=12"), first, copy) is None
    assert opening_of(seen("z:5"), first, copy) == "acme:11"


def test_the_best_proof_wins_and_then_the_nearest_date():
    old, new = seen("x:1"), seen("x:2", day=20)
    assert opening_of(seen("y:1", day=21), old, new) == "x:2"
    assert opening_of(seen("y:1", day=21, url="x.example/j/1"), old, new) == "x:1"


def test_one_title_in_500_towns_crowds_no_mark():
    sightings = [seen(f"x:{n}", location=f"Town{n}, TX", url="x.example/") for n in range(500)]
    assert max(Counter(mark for s in sightings for mark in s.marks).values()) == 1
    assert opening_of(seen("y:1", location="Town7, Texas"), *sightings) == "x:7"


@given(st.text(), st.text(), st.text(), st.text() | st.text("/?&=#%.:[a1"))
def test_any_posting_gives_a_sighting_that_survives_storage(title, location, company, url):
    sighting = seen("x:1", title, location, company=company, url=url)
    assert msgspec.json.decode(msgspec.json.encode(sighting), type=Sighting) == sighting
    assert all(mark.isascii() for mark in sighting.marks)
    assert opening_of(sighting, sighting) is None


def test_a_sighting_stays_small_however_long_the_posting():
    long = " ".join(f"word{n};" for n in range(2000))
    assert len(msgspec.json.encode(seen("x:1", long, long, company=long, url=long))) < 800
