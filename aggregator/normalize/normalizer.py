"""Turns a posting into a job."""

from pathlib import Path

from aggregator.job import Job
from aggregator.normalize.description import sanitize, text_lines
from aggregator.normalize.pay.reading import MONEY_WORDS, read_pay
from aggregator.normalize.prose import Prose
from aggregator.normalize.tags import MAX_LABELS, Tagger
from aggregator.normalize.whereabouts import RESIDENCE_WORDS, locate
from sources.posting import Posting


class Normalizer:
    def __init__(self, tags_file: Path | None = None) -> None:
        """Raises ValueError if `tags_file`, the operator's additions to the tags, is unusable."""
        self._tagger = Tagger(tags_file)
        self._vocabulary = self._tagger.vocabulary | MONEY_WORDS | RESIDENCE_WORDS

    def __call__(self, posting: Posting, *, source: str, created_at: int, direct: bool) -> Job:
        description = sanitize(posting.description, posting.url)
        prose = Prose(text_lines(description), self._vocabulary)
        countries, workplace, remote_from = locate(posting, prose)
        labels = (posting.employment, *posting.tags[:MAX_LABELS])
        return Job(
            source=source,
            source_id=posting.id,
            title=posting.title,
            company=posting.company,
            location=posting.location,
            url=posting.url,
            description=description,
            created_at=created_at,
            tags=self._tagger(posting.title, labels, prose),
            countries=list(countries),
            workplace=workplace,
            remote_from=list(remote_from),
            salary=read_pay(posting, prose),
            expires_at=posting.expires_at,
            direct=direct,
        )
