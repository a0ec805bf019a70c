import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregator.job import Copy
from aggregator.query import matcher, matches, parse, searchable
from aggregator.query.fields import term_text
from sources.durations import DAY
from sources.posting import Salary
from tests.support.jobs import make_job

NOW = 1_800_000_000

JOB = make_job(
    1,
    title="Senior C++ Ingénieur",
    company="Acme Robotics",
    location="東京都, Japan",
    description="<p>Machine <b>learning</b>, R&amp;D</p><p>Visa <a href='/perks'>help</a></p>",
    tags=["c++", "full-time"],
    countries=["JP"],
    workplace="hybrid",
    salary=Salary(80_000, 120_000, "USD", "year"),
    also=[Copy("Other", "https://other.example/1")],
    created_at=NOW - 2 * DAY,
)


def found(text, job=JOB):
    return matches(parse(text), job, NOW)


@pytest.mark.parametrize(
    ("hit", "miss"),
    [
        ("", "cook"),
        ("INGENIEUR acme japan visa", "ingenieur cook"),
        ("c++", "c OR c#"),
        ("r&d", "r OR amp"),
        ("help", "perks OR href OR p"),
        ("robot*", "robot OR botics*"),
        ("東京", "京東"),
        ('"machine learning"', '"learning machine"'),
        ('"full time"', '"c++ full" OR "ingenieur acme"'),
        ("title:senior", "title:acme"),
        ("description:visa", "description:senior"),
        ("location:japan", "location:visa"),
        ("company:acme", "company:=acme"),
        ('company:="ACME robotics"', "company:senior"),
        ("source:board source:other", "source:boar"),
        ("tag:C++", "tag:c"),
        ("is:hybrid", "is:remote,onsite,unknown"),
        ("cook OR -(visa junior)", "-(cook OR visa)"),
        ("age:<3d age:<=2d age:>1d", "age:<2d OR age:>2d"),
        ("salary:>=120k salary:<=80k", "salary:>120k OR salary:<80k"),
        ("salary:100k..200k", "salary:130k..200k"),
        ("salary:any", "salary:unknown OR salary:>=1EUR"),
        ("country:japan country:apac", "country:europe OR country:unknown"),
    ],
)
def test_what_matches(hit, miss):
    assert found(hit)
    assert not found(miss)


PLACED = {
    "warsaw": {"countries": ["PL"]},
    "nairobi": {"countries": ["KE"]},
    "norway-only": {"countries": ["NO"], "remote_from": ["NO"]},
    "europe": {"remote_from": ["europe"]},
    "emea": {"remote_from": ["emea"]},
    "worldwide": {"remote_from": ["worldwide"]},
    "unsaid": {"workplace": "remote"},
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from:PL", "warsaw europe emea worldwide"),
        ("from:kenya", "nairobi emea worldwide"),
        ("from:BR", "worldwide"),
        ("from:europe", "warsaw norway-only europe emea worldwide"),
        ("from:worldwide", "worldwide"),
        ("from:unknown", "unsaid"),
        ("country:PL", "warsaw"),
        ("country:eu", "warsaw"),
        ("country:europe", "warsaw norway-only europe"),
        ("country:unknown", "europe emea worldwide unsaid"),
    ],
)
def test_places(text, expected):
    hits = [name for name, fields in PLACED.items() if found(text, make_job(1, **fields))]
    assert hits == expected.split()


@pytest.mark.parametrize(
    ("salary", "hit", "miss"),
    [
        (Salary(500, 500, "GBP", "day"), "salary:>=£130k", "salary:>£130k"),
        (Salary(None, 5000, "EUR", "month"), "salary:>=60kEUR", "salary:<60kEUR"),
        (Salary(90_000, None, "USD", "year"), "salary:>=90k", "salary:>=100k"),
        (Salary(90_000, None, None, "year"), "salary:any", "salary:>=1"),
        (None, "salary:unknown", "salary:<100k"),
    ],
)
def test_pay_is_compared_by_the_year(salary, hit, miss):
    assert found(hit, make_job(1, salary=salary))
    assert not found(miss, make_job(1, salary=salary))


@pytest.mark.parametrize(
    ("text", "reads"),
    [("visa is:remote", 0), ("visa OR senior", 0), ("title:cook", 0), ("visa help -cook", 1)],
)
def test_the_description_is_read_only_when_it_decides(text, reads, monkeypatch):
    fields, read = [], searchable.text
    monkeypatch.setattr(searchable, "text", lambda job, f: fields.append(f) or read(job, f))
    found(text)
    assert fields.count("description") == reads


def test_one_matcher_serves_many_queries():
    fits = matcher(JOB, NOW)
    assert [fits(parse(text)) for text in ("visa", "cook", "-visa")] == [True, False, False]


def test_each_term_of_a_job_can_be_written_as_a_query_that_finds_it():
    terms = searchable.terms(JOB)
    assert {"company:acme robotics", "country:JP", "tag:c++", "source:other"} <= terms
    assert all(found(term_text(term)) for term in terms)


def combined(parts):
    pairs = st.tuples(parts, parts)
    return (
        parts.map(lambda a: (f"-({a[0]})", not a[1]))
        | pairs.map(lambda p: (f"({p[0][0]}) ({p[1][0]})", p[0][1] and p[1][1]))
        | pairs.map(lambda p: (f"{p[0][0]} OR {p[1][0]}", p[0][1] or p[1][1]))
    )


FACTS = {"visa": True, "cook": False, "senior": True, "is:remote": False, "tag:c++": True}


@given(st.recursive(st.sampled_from(list(FACTS.items())), combined, max_leaves=8))
def test_operators_follow_boolean_logic(case):
    text, expected = case
    assert found(text) is expected


@pytest.mark.parametrize(
    ("text", "tag", "is_found"),
    [
        ("tag:golang", "go", True),
        ("tag:K8s", "kubernetes", True),
        ("tag:dotnet", ".net", True),
        ("tag:nodejs", "node.js", True),
        ("tag:fulltime", "full-time", True),
        ("tag:postgres", "postgres", True),  # an operator's own tag
        ("tag:react-native", "react", False),
        ("tag:intern", "internship", False),
    ],
)
def test_a_tag_is_found_by_any_of_its_spellings(text, tag, is_found):
    assert matches(parse(text), make_job("1", tags=[tag]), NOW) is is_found
