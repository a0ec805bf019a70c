"""Whether one job matches a query."""

import re
from collections.abc import Callable
from functools import lru_cache

from aggregator.job import Job
from aggregator.query import searchable
from aggregator.query.tree import Age, And, Exact, Not, Or, Pay, Phrase, Prefix, Query


def matches(query: Query, job: Job, now: float) -> bool:
    return matcher(job, now)(query)


def matcher(job: Job, now: float) -> Callable[[Query], bool]:
    """For trying many queries on one job, whose text is then cut into words only once."""
    return _Candidate(job, now).matches


class _Candidate:
    def __init__(self, job: Job, now: float) -> None:
        self._job = job
        self._now = now
        self._may_read_description = False
        self._texts: dict[str, str] = {}

    def matches(self, query: Query) -> bool:
        """The description is read only if the other fields leave the answer open."""
        verdict = self._judge(query)
        if verdict is None:
            self._may_read_description = True
            verdict = self._judge(query)
        return bool(verdict)

    def _judge(self, query: Query) -> bool | None:
        """None means that it depends on the description."""
        match query:
            case Phrase():
                return self._has(_pattern(query.words, " "), query.field)
            case Prefix():
                return self._has(_pattern((query.start,), ""), query.field)
            case Exact():
                return not query.terms.isdisjoint(searchable.field_terms(self._job, query.field))
            case And():
                return self._settle(query.parts, decisive=False)
            case Or():
                return self._settle(query.parts, decisive=True)
            case Not():
                verdict = self._judge(query.part)
                return None if verdict is None else not verdict
            case Pay():
                pay = searchable.yearly_pay(self._job)
                if pay is None or pay.currency != query.currency:
                    return False
                least, most = query.bounds
                return least <= (pay.low if query.end == "low" else pay.high) <= most
            case Age():
                earliest, latest = query.bounds(self._now)
                return earliest <= self._job.created_at <= latest

    def _settle(self, parts: tuple[Query, ...], *, decisive: bool) -> bool | None:
        outcome: bool | None = not decisive
        for part in parts:
            verdict = self._judge(part)
            if verdict is decisive:
                return decisive
            if verdict is None:
                outcome = None
        return outcome

    def _has(self, pattern: re.Pattern[str], only_field: str | None) -> bool | None:
        for field in (only_field,) if only_field else searchable.TEXT_FIELDS:
            if field == "description" and not self._may_read_description:
                return None
            if field not in self._texts:
                self._texts[field] = f" {searchable.text(self._job, field)} "
            if pattern.search(self._texts[field]):
                return True
        return False


@lru_cache(maxsize=4096)
def _pattern(words: tuple[str, ...], ending: str) -> re.Pattern[str]:
    # Starting at the first word and looking back for its space is quicker than trying each space.
    first, *rest = map(re.escape, words)
    return re.compile(" +".join([f"{first}(?<= {first})", *rest]) + ending)
