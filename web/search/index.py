"""The search index. It lives in memory, and holds a description's words but not its text."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import tantivy

from aggregator.job import Job, decode_job
from aggregator.query import Query
from aggregator.query.tree import EVERYTHING
from web.paging import Cursor, Page
from web.search.facets import FACETS, SHOWN, Facet, Option
from web.search.schema import (
    BUNDLE_JOINT,
    SCHEMA,
    both,
    document,
    facet_field,
    having,
    having_any,
    older_than,
    translate,
)

Counts = list[tuple[Facet, list[Option]]]
_Result = TypeVar("_Result")

_WRITER_BYTES = 64_000_000  # at most; with less, merging small segments doubles the work
_PER_SEGMENT = 500  # values of a facet that each segment of the index reports

# tantivy lets go of the interpreter while it works, so a slow search holds up nothing else.
# The threads are its own because name look-ups for fetching wait on asyncio's.
_SEARCHERS = ThreadPoolExecutor(4, "search")


class SearchIndex:
    """Additions and removals show after `commit`."""

    def __init__(self) -> None:
        self._index = tantivy.Index(SCHEMA)
        self._writer = self._index.writer(_WRITER_BYTES, num_threads=1)
        self._labels: dict[str, str] = {}
        self.all_counts: Counts = []  # kept ready, so the front page never waits behind searches

    def add(self, job: Job) -> None:
        self._writer.add_document(document(job))

    def remove(self, ref: str) -> None:
        self._writer.delete_documents_by_term("ref", ref)

    async def commit(self) -> None:
        await asyncio.to_thread(self._commit)

    def page(
        self, query: Query, now: float, size: int, after: Cursor | None = None
    ) -> asyncio.Future[Page]:
        """Matching jobs, without their descriptions."""
        return _start(self._page, translate(query, now), size, after)

    def counts(self, query: Query, now: float) -> asyncio.Future[Counts]:
        """Each facet's commonest options among the matching jobs."""
        return _start(self._counts, query, now)

    def _commit(self) -> None:
        self._writer.commit()
        self._index.reload()  # sleeps for 100 ms whenever a merge holds the index's lock
        self._labels = {}
        self.all_counts = self._counts(EVERYTHING, now=0)

    def _page(self, query: tantivy.Query, size: int, after: Cursor | None) -> Page:
        searcher = self._index.searcher()
        rest = both(query, older_than(after)) if after else query
        found: Any = searcher.search(rest, size + 1, order_by_field="rank")
        everything: Any = searcher.search(query, 1, order_by_field="rank") if after else found
        jobs = [_row(searcher, address) for _, address in found.hits[:size]]
        last = Cursor.at(jobs[-1]) if found.count > size else None
        return Page(sorted(jobs, key=Cursor.at, reverse=True), everything.count, last)

    def _counts(self, query: Query, now: float) -> Counts:
        searcher = self._index.searcher()
        wanted = {facet.name: _commonest(facet) for facet in FACETS}
        tallies = searcher.aggregate(translate(query, now), wanted)
        counts = []
        for facet in FACETS:
            tally = tallies[facet.name]
            if tally.get("doc_count_error_upper_bound"):
                # Each segment of the index reports only its own commonest, so sums can fall short.
                terms = [bucket["key"] for bucket in tally["buckets"]]
                bearers = translate(query, now, among=having_any(facet_field(facet), terms))
                tally = searcher.aggregate(bearers, {"again": _commonest(facet)})["again"]
            counts.append((facet, self._options(searcher, facet, tally["buckets"])))
        return counts

    def _options(self, searcher: tantivy.Searcher, facet: Facet, buckets: Any) -> list[Option]:
        labels = self._labels
        jobs: Counter[str] = Counter()
        for bucket in buckets:
            for term in filter(None, bucket["key"].split(BUNDLE_JOINT)):
                jobs[term] += bucket["doc_count"]
                if term not in labels:  # spelled as its newest job spells it
                    bearers = having(facet_field(facet), bucket["key"])
                    [(_, newest)] = searcher.search(bearers, 1, order_by_field="rank").hits
                    labels[term] = facet.options_of(_row(searcher, newest))[term]
        options = (Option(term, labels[term], count) for term, count in jobs.items())
        return sorted(sorted(options, key=Option.commonest_first)[:SHOWN], key=facet.order)


def _start(work: Callable[..., _Result], *args: Any) -> asyncio.Future[_Result]:
    return asyncio.get_running_loop().run_in_executor(_SEARCHERS, work, *args)


def _row(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Job:
    return decode_job(searcher.doc(address)["row"][0])


def _commonest(facet: Facet) -> dict[str, Any]:
    size = _PER_SEGMENT if facet.bundled else SHOWN
    return {"terms": {"field": facet_field(facet), "size": size, "segment_size": _PER_SEGMENT}}
