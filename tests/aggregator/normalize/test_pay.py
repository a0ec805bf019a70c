import html
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.normalize.salary import format_salary, yearly
from sources.posting import Salary
from tests.support.normalizing import examples, normalized


def salary_of(words):
    if words == ["nothing"]:
        return None
    low, high, currency, period = (None if word == "-" else word for word in words)
    return Salary(low and float(low), high and float(high), currency, period)


@pytest.mark.parametrize(("text", "words"), examples(Path(__file__).with_name("salaries.txt")))
def test_examples(text, words):
    assert normalized(salary_text=text.removeprefix("field: ")).salary == salary_of(words)
    if not text.startswith("field: "):
        description = f"<p>We make 3 kinds of bread.</p><p>{html.escape(text)}</p><p>Apply now</p>"
        assert normalized(description=description).salary == salary_of(words)


def test_structured_pay_beats_the_salary_text_which_beats_title_and_description():
    fields = {
        "salary": Salary(50_000, 50_000, "USD", "year"),
        "salary_text": "$60k",
        "title": "Cook ($70k/year)",
        "description": "Salary: $80k",
    }
    for key, amount in zip(list(fields), [50_000, 60_000, 70_000, 80_000], strict=True):
        assert normalized(**fields).salary.min == amount
        del fields[key]


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        (Salary(0, 0, "USD", "year"), None),
        (Salary(float("nan"), float("inf"), "USD", "year"), None),
        (Salary(-5, 70_000, "eur", None), Salary(None, 70_000, "EUR", "year")),
        (Salary(30, 20, "$", "hour"), Salary(20, 30, "USD", "hour")),
        (Salary(3000, 4000, "EUR", None), Salary(3000, 4000, "EUR", None)),
        (Salary(90_000, None, "XOF", None), Salary(90_000, None, "XOF", None)),
        (Salary(90_000, None, "<b>", "year"), Salary(90_000, None, None, "year")),
    ],
)
def test_structured_pay_is_checked(sent, kept):
    assert normalized(salary=sent).salary == kept


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("<div>Pay Range</div><div><span>$80,000</span><span>&mdash;</span>$95,000</div>", 80_000),
        ("<h3>Monthly salary</h3><p>&euro;&nbsp;4.000</p>", 4000),
        ("<p>The salary is\n<b>$80,000</b>\nto $90,000</p>", 80_000),
        ("<ul><li>$2,000 for learning</li><li>Base: $99,000</li><li>OTE: $150k</li></ul>", 99_000),
        ("<p>Denver: $90k - $110k</p><p>Boston: $100k - $120k</p>", 90_000),
        ("<p>Salaire : 45\u202f000\u202f€</p>", 45_000),
        ("<h3>Annual bonus:</h3><p>$20,000 - $30,000</p>", None),
        ("<p>A fair salary and a 401k</p>", None),
        ('<p>Salary: see <a href="https://a.example/$90000">here</a></p>', None),
    ],
)
def test_pay_is_read_across_markup(description, expected):
    salary = normalized(description=description).salary
    assert (salary and salary.min) == expected


@pytest.mark.parametrize(
    "description",
    [
        "Competitive pay for a 25,000 - 40,000 sq ft warehouse",
        "Manage a $2M-$5M construction project",
        "Settlements of $100,000 to $250,000 are routine",
        "Inventory of $100,000 - $200,000",
    ],
)
def test_other_ranges_in_a_description_are_not_pay(description):
    assert normalized(description=description).salary is None


def test_amounts_are_stored_and_shown_as_written():
    job = normalized(salary_text="$19.75/hr")
    assert b'"min":19.75' in msgspec.json.encode(job)
    assert format_salary(job.salary) == "$19.75 an hour"
    assert b'"min":45000,' in msgspec.json.encode(normalized(salary_text="£45-60k"))


@pytest.mark.parametrize(
    ("salary", "text", "year"),
    [
        (Salary(40, 40, "USD", "hour"), "$40 an hour", (83_200, 83_200)),
        (Salary(500, 520.5, "GBP", "day"), "£500–£520.50 a day", (130_000, 135_330)),
        (Salary(None, 9000, "PLN", "month"), "up to 9,000 PLN a month", (108_000, 108_000)),
        (Salary(900, None, None, "week"), "from 900 a week", (46_800, 46_800)),
        (Salary(3000, 4000, "EUR", None), "€3,000–€4,000", None),
        (Salary(None, None, "EUR", "year"), "", None),
    ],
)
def test_text_and_yearly_pay(salary, text, year):
    assert (format_salary(salary), yearly(salary)) == (text, year)


@settings(derandomize=True, deadline=None)
@given(
    low=st.integers(20_000, 400_000),
    extra=st.integers(0, 200_000),
    mark=st.sampled_from([",", ".", " ", "'", "\xa0", ""]),
    shape=st.sampled_from(["€{} - €{}", "{} € – {} €", "EUR {} to {}", "{}-{} EUR per year"]),
)
def test_any_way_of_grouping_digits_reads_the_same(low, extra, mark, shape):
    text = shape.format(*(f"{end:,}".replace(",", mark) for end in (low, low + extra)))
    assert normalized(salary_text=text).salary == Salary(low, low + extra, "EUR", "year")


@settings(derandomize=True, deadline=None)
@given(
    low=st.integers(20_000, 400_000),
    extra=st.integers(1, 200_000),
    currency=st.sampled_from(["USD", "EUR", "GBP", "CAD", "CHF"]),
)
def test_a_formatted_salary_reads_back(low, extra, currency):
    for ends in [(low, low + extra), (None, low), (low, None), (low, low)]:
        salary = Salary(*ends, currency, "year")
        assert normalized(salary_text=format_salary(salary)).salary == salary


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Front End Software Engineer - $30K/Year", "30000 30000 USD year"),
        ("Housing Support Worker for Leeds (£26,500)", "26500 26500 GBP year"),
        ("Head Chef, country pub, up to £38k + tips", "- 38000 GBP year"),
        ("Night Nurse, Sign-on Bonus - $25,000", "nothing"),
        ("Night Nurse - $25,000 Sign-on Bonus", "nothing"),
        ("Account Manager ($500k territory)", "nothing"),
    ],
)
def test_a_wage_that_ends_a_title_needs_no_cue(title, words):
    assert normalized(title=title).salary == salary_of(words.split())


def test_a_range_in_the_description_completes_the_titles_figure():
    job = normalized(title="Tax Adviser, from €90,000", description="Salary: €90,000 - €130,000")
    assert job.salary == Salary(90_000, 130_000, "EUR", "year")
