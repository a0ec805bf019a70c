import subprocess
import sys

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.job import Job, decode_job
from aggregator.normalize.geography import world
from sources.posting import Salary
from tests.support.normalizing import normalized


def test_a_posting_becomes_a_job():
    job = normalized(
        title="Senior Go Developer",
        company="Acme",
        location="Remote (Poland)",
        description="<h1>Us</h1><p>We use Redis. Salary: 20 000 - 26 000 zł/month</p>",
        expires_at=2000,
    )
    assert job == Job(
        source="acme",
        source_id="1",
        title="Senior Go Developer",
        company="Acme",
        location="Remote (Poland)",
        url="https://jobs.example/a/1",
        description="<h2>Us</h2><p>We use Redis. Salary: 20 000 - 26 000 zł/month</p>",
        created_at=1000,
        tags=["go", "senior", "redis"],
        countries=["PL"],
        workplace="remote",
        remote_from=["PL"],
        salary=Salary(20_000, 26_000, "PLN", "month"),
        expires_at=2000,
        direct=True,
    )


def check_everywhere(text):
    job = normalized(
        title=text,
        location=text,
        description=text,
        salary_text=text,
        countries=(text,),
        tags=(text,),
    )
    assert decode_job(msgspec.json.encode(job)) == job
    assert set(job.countries) <= world().names.keys()
    assert set(job.remote_from) <= world().names.keys() | world().members.keys()
    if job.salary:
        ends = [end for end in (job.salary.min, job.salary.max) if end is not None]
        assert ends == sorted(ends)
        assert ends[0] > 0


PIECES = [
    "$",
    "€",
    "kr",
    "USD",
    "İ",
    "ſ",
    "K",
    "k",
    "M",
    "lpa",
    "0",
    "1",
    "50",
    "000",
    ",",
    ".",
    " ",
]
PIECES += [
    "-",
    " to ",
    "/hr",
    "+",
    "%",
    "(",
    ")",
    "\n",
    "salary ",
    "remote",
    "non",
    "CA",
    "Go",
    "٣",
]
PIECES += ["Paris", " or ", "&", "<p>", "½", "'", "up to ", "between ", " and ", "万", "Europe"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_gives_a_sound_job(text):
    check_everywhere(text)


UNITS = ["1", "1,", "$", "$1 ", "$50k-", " ", "\n ", "a", "a.", "<", "<a ", "<p> ", "&", "(", "Go "]
UNITS += ["я", "San Jose, ", "(remote ", "salary 9 ", "must be based in ", "&lt;p", "<p>&nbsp;"]


@pytest.mark.parametrize("unit", UNITS)
def test_long_repetitive_text_gives_a_sound_job(unit):
    # A pattern that ran away on this would pass the limit on every test's time.
    check_everywhere(unit * (200_000 // len(unit)))


def test_what_short_commands_use_loads_no_sanitiser_or_city_table():
    code = (
        "import sys; from aggregator.normalize import geography, salary;"
        "assert geography.countries_named('europe');"
        "assert not {'nh3', 'aggregator.normalize.gazetteer'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_rules_are_not_loaded_until_a_job_needs_them():
    program = (
        "import sys; from aggregator.normalize.normalizer import Normalizer; Normalizer();"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "aggregator.normalize.normalizer" in loaded
    assert not {"nh3", "aggregator.normalize.rules", "aggregator.normalize.tags"} & set(loaded)
