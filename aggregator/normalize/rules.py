"""Turns a posting into a job."""

from aggregator.job import Job
from aggregator.normalize.description import sanitize, text_lines
from aggregator.normalize.pay.reading import MONEY_WORDS, read_pay
from aggregator.normalize.prose import Vocabulary
from aggregator.normalize.tags import MAX_LABELS, Tagger
from aggregator.normalize.tags_file import TagsFile
from aggregator.normalize.whereabouts import RESIDENCE_WORDS, locate
from sources.posting import Posting


class JobMaker:
    def __init__(self, own_tags: TagsFile | None) -> None:
        self._tagger = Tagger(own_tags)
        self._vocabulary = Vocabulary(self._tagger.skill_phrases | MONEY_WORDS | RESIDENCE_WORDS)

    def job_from(self, posting: Posting, source: str, created_at: int, direct: bool) -> Job:
        description = sanitize(posting.description, posting.url)
        prose = self._vocabulary.read(text_lines(description))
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
