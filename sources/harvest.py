"""What the pages of one fetch add up to, and which page comes next. No I/O."""

import re

from sources.adapter import Document, Page, Paging
from sources.addresses import parameter, resolve, with_parameter
from sources.formats.values import places
from sources.listing import TooLongError, refuse_too_many_jobs
from sources.posting import Posting
from sources.screening import MAX_LOCATION, screen, split_title
from sources.settings import Source

WINDOW_PAGES = 5  # of a source that shows only its newest jobs
MAX_PAGES = 500

REPEATED = "the pages repeat before the end of the list"


class Harvest:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._lists_all = source.service.lists_all
        self._pattern = re.compile(source.title_pattern) if source.title_pattern else None
        self._items = 0
        self._total = 0
        self._pages = 0
        self.postings: dict[str, Posting] = {}
        self.unreadable_ids: dict[str, None] = {}
        self.skipped = 0
        self.incomplete = ""
        self.last_id = ""  # of the latest page

    def take(self, page: Page, document: Document) -> str:
        """Add a page. Returns the address of the next, or "" after the last."""
        refuse_too_many_jobs(self._items + len(page.items))
        ids_before, skipped_before = self._distinct_ids(), self.skipped
        self.last_id = self._read(page, document)
        is_repeat = self._pages > 0 and bool(self.last_id) and self._distinct_ids() == ids_before
        self._pages += 1
        self._total = max(self._total, page.total)  # some send it on the first page only
        if is_repeat:
            self.skipped = skipped_before
            return self._end(REPEATED if self._total > self._items else "")
        self._items += len(page.items)
        if page.cut_short:
            self.incomplete = "the reply is cut short or damaged"
            return ""
        following = self._following(page, document.url) if page.items else ""
        if not following:
            missing = self._total > self._items
            return self._end(f"got {self._items} of {self._total} jobs" if missing else "")
        if not self._lists_all and self._pages >= WINDOW_PAGES:
            return ""
        if self._pages >= MAX_PAGES:
            raise TooLongError(f"there are more than {MAX_PAGES} pages")
        return following

    def _end(self, shortfall: str) -> str:
        """A window on a board never claimed to be all of it."""
        self.incomplete = shortfall if self._lists_all else ""
        return ""

    def _distinct_ids(self) -> int:
        return len(self.postings) + len(self.unreadable_ids)

    def _read(self, page: Page, document: Document) -> str:
        """Returns the last id on the page."""
        to_posting, company = self._source.adapter.posting, self._source.default_company
        last_id = ""
        for item in page.items:
            if (posting := to_posting(item, document)) is None:
                continue
            if self._pattern:
                split_title(posting, self._pattern)
            if not screen(posting, document.url, company):
                self.skipped += 1
                if posting.id:
                    self.unreadable_ids[posting.id] = None
            elif (earlier := self.postings.setdefault(posting.id, posting)) is not posting:
                _add_place(earlier, posting)
            last_id = posting.id or last_id
        return last_id

    def _following(self, page: Page, url: str) -> str:
        paging = self._configured_paging() or page.paging
        if not paging:
            return resolve(url, page.next_url) if page.next_url else ""
        if self._items >= self._total if self._total else len(page.items) < paging.size:
            return ""
        current = parameter(url, paging.parameter)
        if paging.by_offset:
            return with_parameter(url, paging.parameter, (current or 0) + len(page.items))
        return with_parameter(
            url, paging.parameter, (paging.first if current is None else current) + 1
        )

    def _configured_paging(self) -> Paging | None:
        if self._source.offset_parameter:
            return Paging(self._source.offset_parameter, by_offset=True)
        return Paging(self._source.page_parameter) if self._source.page_parameter else None

    def ends_at_missing_page(self) -> bool:
        """Whether a 404 for the next page is the end of the list, as it is on WordPress."""
        counted_blindly = bool(self._configured_paging()) and not self._total
        return counted_blindly or not self._lists_all


def _add_place(posting: Posting, repeat: Posting) -> None:
    """Some services list a job once for each place that it is open in."""
    if repeat.title == posting.title and len(posting.location) < MAX_LOCATION:
        both = places([*posting.location.split("; "), *repeat.location.split("; ")])
        posting.location = both[:MAX_LOCATION]
        posting.countries = tuple(dict.fromkeys(posting.countries + repeat.countries))
