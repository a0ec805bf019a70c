"""The search index. It lives in memory, and holds a description's words but not its text."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import tantivy

from aggregator.job import Job, decode_job
from aggregator.query import Query
from web.paging import Cursor, Page
from web.search.facets import FACETS, SHOWN, Facet, Option
from web.search.schema import (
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

_WRITER_BYTES = 15_000_000  # the least that tantivy accepts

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
        return _start(self._counts, translate(query, now))

    def _commit(self) -> None:
        self._writer.commit()
        self._index.reload()  # sleeps for 100 ms whenever a merge holds the index's lock
        self._labels = {}
        self.all_counts = self._counts(tantivy.Query.all_query())

    def _page(self, query: tantivy.Query, size: int, after: Cursor | None) -> Page:
        searcher = self._index.searcher()
        rest = both(query, older_than(after)) if after else query
        found: Any = searcher.search(rest, size + 1, order_by_field="rank")
        everything: Any = searcher.search(query, 1, order_by_field="rank") if after else found
        jobs = [_row(searcher, address) for _, address in found.hits[:size]]
        last = Cursor.at(jobs[-1]) if found.count > size else None
        return Page(sorted(jobs, key=Cursor.at, reverse=True), everything.count, last)

    def _counts(self, query: tantivy.Query) -> Counts:
        searcher = self._index.searcher()
        tallies = searcher.aggregate(query, {facet.name: _commonest(facet) for facet in FACETS})
        counts = []
        for facet in FACETS:
            tally = tallies[facet.name]
            if tally.get("doc_count_error_upper_bound"):
                tally = _recount(searcher, query, facet, [row["key"] for row in tally["buckets"]])
            options = [
                Option(row["key"], self._label(searcher, facet, row["key"]), row["doc_count"])
                for row in tally["buckets"]
            ]
            counts.append((facet, sorted(options, key=facet.order)))
        return counts

    def _label(self, searcher: tantivy.Searcher, facet: Facet, term: str) -> str:
        """A term as its newest job spells it."""
        labels = self._labels
        if term not in labels:
            found = searcher.search(having(facet_field(facet), term), 1, order_by_field="rank")
            labels[term] = facet.options_of(_row(searcher, found.hits[0][1]))[term]
        return labels[term]


def _start(work: Callable[..., _Result], *args: Any) -> asyncio.Future[_Result]:
    return asyncio.get_running_loop().run_in_executor(_SEARCHERS, work, *args)


def _row(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Job:
    return decode_job(searcher.doc(address)["row"][0])


def _commonest(facet: Facet, **options: Any) -> dict[str, Any]:
    return {"terms": {"field": facet_field(facet), "size": SHOWN, "segment_size": 500, **options}}


def _recount(
    searcher: tantivy.Searcher, query: tantivy.Query, facet: Facet, terms: list[str]
) -> Any:
    """Each segment of the index reports only its own commonest terms, so sums can fall short."""
    bearers = both(query, having_any(facet_field(facet), terms))
    return searcher.aggregate(bearers, {"exact": _commonest(facet, include=terms)})["exact"]
