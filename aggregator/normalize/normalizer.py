"""The way in. Light to import: a fetch that finds nothing new never loads the rules."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aggregator.job import Job
from aggregator.normalize.tags_file import read_tags_file
from sources.posting import Posting

if TYPE_CHECKING:
    from aggregator.normalize.rules import JobMaker


class Normalizer:
    def __init__(self, tags_file: Path | None = None) -> None:
        """Raises ValueError if `tags_file`, the operator's additions to the tags, is unusable."""
        self._own_tags = read_tags_file(tags_file) if tags_file else None

    def __call__(self, posting: Posting, *, source: str, created_at: int, direct: bool) -> Job:
        return self._maker.job_from(posting, source, created_at, direct)

    @cached_property
    def _maker(self) -> JobMaker:
        from aggregator.normalize.rules import JobMaker

        return JobMaker(self._own_tags)
