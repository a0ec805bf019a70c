import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.query import QueryError, parse
from aggregator.query.parser import MAX_DEPTH, MAX_LENGTH
from aggregator.query.tree import And, Not, Or, Phrase


def test_or_binds_more_loosely_than_a_space():
    a, b, c = (Phrase(None, (word,)) for word in "abc")
    assert parse("a -b OR c") == Or((And((a, Not(b))), c))


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        (" \n", ""),
        ("Rust AND (Go OR (zig)) NOT java rust", "rust (go OR zig) -java"),
        ("--rust -(-go)", "rust go"),
        ("-(a b)", "-(a b)"),
        ("“Machine  Learning” node.js", '"machine learning" "node js"'),
        ('"OR" or', "or"),
        ("Sales - EMEA & APAC", "sales emea apac"),
        ("Lifeguard: swift std::vec", 'lifeguard swift "std vec"'),
        ("https://acme.example/j", '"https acme example j"'),
        ("Title:(sre OR -lead tag:go)", "title:sre OR -title:lead tag:go"),
        ('title:pyth* "go*"', "title:pyth* go"),
        ('company:="Acme, Ltd."', 'company:="acme ltd"'),
        ('tag:Rust,C++ tag:"Full Time"', "(tag:rust OR tag:c++) tag:full-time"),
        ("is:On-Site source:HN", "is:onsite source:hn"),
        (
            'from:poland country:"United Kingdom" country:new-zealand',
            "from:PL country:GB country:NZ",
        ),
        ("salary:100,000", "salary:>=100k"),
        ("salary:>€62.5k", "salary:>62500EUR"),
        ("salary:>=60k EUR SQL", "salary:>=60kEUR sql"),
        ("salary:>=60k AWS", "salary:>=60k aws"),
        ("salary:>=60k PHP", "salary:>=60k php"),
        ('salary:"<= gbp 1.2m"', "salary:<=1200kGBP"),
        ("salary:₹12,00,000", "salary:>=1200kINR"),
        ("salary:80-120k", "salary:>=80k salary:<=120k"),
        ("age:1w age:>=90m", "age:<7d age:>=90m"),
        ("is:remote|hybrid", "is:remote OR is:hybrid"),
        ("東京", "東京"),
        ("rust –senior — go", "rust -senior go"),
        ("title:'data engineer' (‘women's health’)", 'title:"data engineer" "women s health"'),
        ("'90s music", "90s music"),
        ("salary:>=60k eur", "salary:>=60kEUR"),
        ("salary:>=60k try", "salary:>=60k try"),
        ("salary:100k+", "salary:>=100k"),
    ],
)
def test_canonical_text(text, canonical):
    assert str(parse(text)) == canonical


@pytest.mark.parametrize(
    ("text", "position", "says"),
    [
        ("rust (go", 6, 'add a ")"'),
        ("rust (", 6, 'add a ")"'),
        ("rust) go", 5, "unmatched"),
        ("()", 2, "missing"),
        ('a "big data', 3, "quotation mark"),
        ("rust OR", 8, "missing"),
        ("OR rust", 1, "each side"),
        ("a OR OR b", 6, "each side"),
        ("rust -", 7, "missing"),
        ("rust | go", 6, "write OR"),
        ("title:-lead", 7, "before the field"),
        ("salary>=100k", 1, "colon"),
        ("salary:1" + ",000" * 200, 8, "not an amount"),
        ("is:fulltime", 4, "tag:full-time"),
        ("from:united states", 6, '"new zealand"'),
        ("!senior", 1, "-senior"),
        ("???", 1, "punctuation"),
        ('rust OR ""', 9, "punctuation"),
        ("rust -&", 6, "punctuation"),
        ("a compnay:acme", 3, 'did you mean "company"'),
        ("xyz:1", 1, "title, company"),
        ("title: sre", 7, "title:engineer"),
        ("is:remot", 4, 'did you mean "remote"'),
        ("tag:ru*", 5, "wildcard"),
        ("source:a/b", 8, "source's name"),
        ("from:atlantis", 6, "unknown country"),
        ("salary:>=lots", 8, "salary:>=100k"),
        ("salary:>=1e999", 8, "not an amount"),
        ("salary:999999999999m", 8, "too large"),
        ("salary:100kxyz", 8, "unknown currency"),
        ("salary:€50kGBP", 8, "more than one currency"),
        ("salary:90k..50k", 8, "backwards"),
        ("age:<7", 5, "age:<7d"),
        ("a" * (MAX_LENGTH + 1), MAX_LENGTH + 1, "too long"),
        ("(" * 1000, MAX_DEPTH + 1, "too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes_get_a_position_and_a_hint(text, position, says):
    with pytest.raises(QueryError) as caught:
        parse(text)
    assert caught.value.position == position
    assert f"position {position}" in str(caught.value)
    assert caught.value.hint in str(caught.value)
    assert says in str(caught.value)


def test_queries_at_the_limits_are_taken():
    assert parse("(" * MAX_DEPTH + "a" + ")" * MAX_DEPTH) == parse("a")
    assert parse("-" * (MAX_LENGTH - 1) + "a") == parse("-a")
    assert len(parse(" OR ".join(f"w{n}" for n in range(500))).parts) == 500


PIECES = [
    *'()"-,*= \n\x1b',
    *[" ", " OR ", " AND ", "NOT ", "rust", "C#", ".NET", "東京", "é", "unknown", "europe", "PL"],
    *["title:", "company:", "company:=", "tag:", "source:", "is:remote", "from:", "country:"],
    *["salary:", "age:", ">=", "<", "100k", "7d", "..", " EUR"],
]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_refused_politely_or_survives_its_canonical_form(text):
    try:
        query = parse(text)
    except QueryError as error:
        assert 1 <= error.position <= len(text) + 1
        assert str(error).isprintable()
    else:
        assert parse(str(query)) == query


def test_parsing_loads_nothing_heavy():
    script = (
        "import sys; from aggregator.query import parse;"
        "parse('rust from:europe salary:>=60k EUR age:<7d'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"nh3", "lxml", "regex", "redis", "aggregator.normalize.place"} & set(loaded)
