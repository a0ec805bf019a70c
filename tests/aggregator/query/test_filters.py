"""Filters on postings as sources send them: faults that similar tools have shipped."""

import re
from pathlib import Path

import pytest

from aggregator.normalize.normalizer import Normalizer
from aggregator.query import matches, parse
from sources.posting import Posting

normalize = Normalizer()


@pytest.mark.parametrize(
    ("fields", "text", "kept"),
    [
        ({"salary_text": "$40 per hour"}, "salary:>=83200", True),
        ({"salary_text": "$40 per hour"}, "salary:>83200", False),
        ({"location": "Denver", "workplace": "remote"}, "is:remote", True),
        ({"location": "Denver", "workplace": "remote"}, "remote", True),
        ({"location": "Tulsa, OK"}, "is:unknown", True),
        ({"location": "Remote (Norway only)"}, "from:KE", False),
        ({"location": "Remote (Norway only)"}, "from:NO", True),
        ({"location": "Remote, EMEA"}, "from:KE", True),
        ({"location": "Anywhere"}, "from:KE", True),
        ({"location": "Cluj, Romania"}, "-Oman -country:Oman", True),
        ({"location": ""}, "country:Iceland", False),
        ({"location": ""}, "country:Iceland OR country:unknown", True),
        ({"location": "Lisbon"}, "country:Portugal", True),
        ({"location": "Lisbon"}, "Portugal", True),
        ({"location": "Oslo"}, "country:Portugal", False),
        ({"title": "Art Director"}, "CTO OR Java", False),
        ({"title": "JavaScript Developer"}, "CTO OR Java", False),
        ({"title": "Go-to-Market Lead"}, "tag:Go", False),
        ({"title": "Backend Developer (Go)"}, "tag:Go", True),
        ({"title": "Lifeguard: swift to react in an emergency"}, "tag:Swift OR tag:React", False),
        ({"title": "C# and .NET Developer"}, "tag:c# tag:.net -tag:c++", True),
    ],
)
def test_filter(fields, text, kept):
    posting = Posting(**{"id": "1", "title": "Cook", "url": "https://jobs.example/1"} | fields)
    job = normalize(posting, source="board", created_at=0, direct=False)
    assert matches(parse(text), job, 0) is kept


def test_the_recipes_in_the_manual_parse():
    manual = (Path(__file__).parents[3] / "docs/queries.md").read_text()
    recipes = re.findall(r"^filter = '+([^']+)'", manual, re.MULTILINE)
    assert recipes
    assert all(str(parse(recipe)) for recipe in recipes)
