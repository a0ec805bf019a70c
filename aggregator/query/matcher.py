"""Whether one job matches a query."""

import re
from functools import lru_cache

from aggregator.job import Job
from aggregator.query import searchable
from aggregator.query.tree import Age, And, Exact, Not, Or, Pay, Phrase, Prefix, Query


def matches(query: Query, job: Job, now: float) -> bool:
    """The description is read at most once, and only if the other fields leave the answer open."""
    candidate = _Candidate(job, now)
    verdict = candidate.judge(query)
    if verdict is None:
        candidate.may_read_description = True
        verdict = candidate.judge(query)
    return bool(verdict)


class _Candidate:
    def __init__(self, job: Job, now: float) -> None:
        self.job = job
        self.now = now
        self.may_read_description = False
        self._texts: dict[str, str] = {}

    def judge(self, query: Query) -> bool | None:
        """None means that it depends on the description."""
        match query:
            case Phrase():
                return self._has(_pattern(query.words, " "), query.field)
            case Prefix():
                return self._has(_pattern((query.start,), ""), query.field)
            case Exact():
                return not query.terms.isdisjoint(searchable.field_terms(self.job, query.field))
            case And():
                return self._settle(query.parts, decisive=False)
            case Or():
                return self._settle(query.parts, decisive=True)
            case Not():
                verdict = self.judge(query.part)
                return None if verdict is None else not verdict
            case Pay():
                pay = searchable.yearly_pay(self.job)
                if pay is None or pay.currency != query.currency:
                    return False
                least, most = query.bounds
                return least <= (pay.low if query.end == "low" else pay.high) <= most
            case Age():
                earliest, latest = query.bounds(self.now)
                return earliest <= self.job.created_at <= latest

    def _settle(self, parts: tuple[Query, ...], *, decisive: bool) -> bool | None:
        outcome: bool | None = not decisive
        for part in parts:
            verdict = self.judge(part)
            if verdict is decisive:
                return decisive
            if verdict is None:
                outcome = None
        return outcome

    def _has(self, pattern: re.Pattern[str], only_field: str | None) -> bool | None:
        for field in (only_field,) if only_field else searchable.TEXT_FIELDS:
            if field == "description" and not self.may_read_description:
                return None
            if field not in self._texts:
                self._texts[field] = f" {searchable.text(self.job, field)} "
            if pattern.search(self._texts[field]):
                return True
        return False


@lru_cache(maxsize=4096)
def _pattern(words: tuple[str, ...], ending: str) -> re.Pattern[str]:
    # Starting at the first word and looking back for its space is quicker than trying each space.
    first, *rest = map(re.escape, words)
    return re.compile(" +".join([f"{first}(?<= {first})", *rest]) + ending)
