"""The index and the matcher are two readings of one language. They must never differ."""

import asyncio
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from aggregator.job import Copy, Job
from aggregator.query import matches, parse
from aggregator.query.fields import term_text
from sources.durations import DAY, HOUR
from sources.posting import Salary
from tests.support.jobs import make_job
from web.search.index import SearchIndex

NOW = 1_800_000_000
WORDS = [
    "go",
    "Golang",
    "C++",
    "c#",
    ".NET",
    "R&D",
    "café",
    "Cafe",
    "東京",
    "京",
    "full-time",
    "x" * 60,
]

word = st.sampled_from(WORDS)
text = st.lists(word, max_size=4).map(" ".join)
amount = st.sampled_from([None, 40, 49_999.6, 50_000, 100_000, 250_000])
jobs = st.builds(
    Job,
    source=st.sampled_from(["acme", "Other"]),
    source_id=st.sampled_from("abcdefghijkl"),
    title=text,
    company=text,
    location=text,
    url=st.just("https://jobs.example/"),
    description=st.lists(text, max_size=2).map(
        lambda lines: "".join(f"<p>{it}</p>" for it in lines)
    ),
    created_at=st.sampled_from([NOW, NOW - HOUR, NOW - DAY, NOW - DAY - 1]),
    tags=st.lists(text, max_size=3),
    countries=st.lists(st.sampled_from(["PL", "DE", "US"]), max_size=2),
    workplace=st.sampled_from([None, "remote", "hybrid", "onsite"]),
    remote_from=st.lists(st.sampled_from(["PL", "europe", "worldwide"]), max_size=2),
    salary=st.none()
    | st.builds(
        Salary,
        amount,
        amount,
        st.sampled_from(["USD", "EUR", None]),
        st.sampled_from(["year", "hour", None]),
    ),
    also=st.lists(st.just(Copy("copy", "https://copy.example/")), max_size=1),
)


def spelled(form, *parts):
    parts = (st.sampled_from(part) if isinstance(part, list) else part for part in parts)
    return st.builds(form.format, *parts)


field = ["", "", "title:", "company:", "location:", "description:"]
comparison = ["<", "<=", ">", ">="]
terms = st.one_of(
    spelled("{}{}", field, word),
    spelled('{}"{} {}"', field, word, word),
    spelled("{}{}*", field, ["g", "gol", "c", "caf", "東", "c++", ".net", "x" * 50]),
    spelled('{}"{}"', ["tag:", "company:="], word),
    spelled("{}:{}", ["country", "from"], ["PL", "US", "europe", "worldwide", "unknown"]),
    spelled("is:{}", ["remote", "hybrid", "onsite", "unknown"]),
    spelled("source:{}", ["acme", "other", "copy"]),
    spelled("salary:{}{}{}", comparison, ["50k", "83200", "100k"], ["", "EUR"]),
    spelled("salary:{}", ["any", "unknown", "50k..100k"]),
    spelled("age:{}{}", comparison, ["1h", "1d"]),
)
queries = st.recursive(
    terms,
    lambda inner: spelled("-({})", inner) | spelled("({} {} {})", inner, ["OR", ""], inner),
    max_leaves=4,
).map(parse)


@settings(max_examples=40)
@given(st.lists(jobs, min_size=6, max_size=12), st.lists(queries, min_size=15, max_size=15))
def test_the_index_agrees_with_the_matcher(writes, searches):
    async def check():
        index, board = SearchIndex(), {}
        for number, job in enumerate(writes):
            index.remove(job.ref)
            index.add(job)
            board[job.ref] = job
            if number == 3:
                await index.commit()
        await index.commit()
        for query in searches:
            expected = [job for job in board.values() if matches(query, job, NOW)]
            found, after = [], None
            while not found or after:
                page = await index.page(query, NOW, 4, after)
                found, after = [*found, page.jobs], page.next
                assert page.total == len(expected), query
            shown = [job for jobs in found for job in jobs]
            assert sorted(job.ref for job in shown) == sorted(job.ref for job in expected), query
            assert shown == sorted(shown, key=lambda job: -job.created_at)
            for _, options in await index.counts(query, NOW):
                for term, _, count in options:
                    click = parse(term_text(term))
                    assert count == sum(matches(click, job, NOW) for job in expected), term

    asyncio.run(check())


async def test_counts_are_exact_when_a_company_is_rare_in_one_part_of_the_index():
    names = [["Big"] * 20, ["Big", *(f"Firm {n // 2}" for n in range(1200))]]
    index = SearchIndex()
    for part, companies in enumerate(names):
        for number, company in enumerate(companies):
            index.add(make_job(f"{part}-{number}", title="Head Baker", company=company))
        index.add(make_job(f"{part}-other", title="Head Baker (night)", company="Big"))
        await index.commit()
    query = parse('("head baker" OR cook) -nig*')
    counts = {facet.name: options for facet, options in await index.counts(query, NOW)}
    truth = Counter(names[0] + names[1])
    assert counts["company"][0].label == "Big"
    assert all(option.jobs == truth[option.label] for option in counts["company"])
