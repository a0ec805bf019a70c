"""Shorthand for the tests of normalising."""

from pathlib import Path

from aggregator.normalize.normalizer import Normalizer
from sources.posting import Posting

_NORMALIZER = Normalizer()


def normalized(normalizer=_NORMALIZER, **fields):
    posting = Posting(**{"id": "1", "title": "Role", "url": "https://jobs.example/a/1", **fields})
    return normalizer(posting, source="acme", created_at=1000, direct=True)


def examples(path: Path):
    """The lines `TEXT => WORDS` of a file, as (text, words)."""
    lines = path.read_text("utf-8").splitlines()
    pairs = (line.split("=>") for line in lines if line and not line.startswith("#"))
    return [(text.strip(), expected.split()) for text, expected in pairs]
