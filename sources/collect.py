"""One fetch of one source: its requests, its pages, and whether anything changed."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from xxhash import xxh3_128_hexdigest

from sources.adapter import Document
from sources.addresses import without_secrets
from sources.harvest import Harvest
from sources.http import Client, RequestRules, Response, StatusError
from sources.listing import Listing, SourceError, TooLongError, Validators
from sources.posting import Posting
from sources.screening import screen
from sources.settings import Source

MAX_FETCH_BYTES = 128_000_000  # all pages together
MAX_FETCH_SECONDS = 600  # of requests, not of waiting for a turn

_SLOW_TO_PARSE = 1_000_000  # bytes; parsed in a thread, so that other sources carry on

log = logging.getLogger(__name__)
T = TypeVar("T")
IsKnown = Callable[[str], Awaitable[bool]]


async def collect(
    client: Client,
    source: Source,
    validators: Validators,
    *,
    is_known: IsKnown | None = None,
    plain: bool = False,
    force: bool = False,
) -> Listing:
    """What the source lists now. Raises only SourceError.

    Empty validators mean a full fetch. `plain` sends no conditional headers, `is_known` lets a
    paged window stop at an id that was seen before, and `force` goes ahead though the host asked
    for a pause.
    """
    rules = rules_for(source, force=force)
    # A key in the address must not reach the store and its backups, so that redirect is followed
    # every time. A plain fetch also checks that a permanent redirect is still there.
    has_key = bool(source.url) and source.url != without_secrets(source.url)
    start = source.address if plain or force or has_key else validators.moved_to or source.address
    response = await client.get(start, rules, {} if plain else _conditions(validators))
    moved_to = response.moved_to or (start if start != source.address else "")
    if has_key and moved_to:
        moved_to = without_secrets(moved_to)
    if response.status == 304:
        return Listing(
            unchanged=True,
            validators=Validators(
                response.headers.get("etag", validators.etag),
                response.headers.get("last-modified", validators.last_modified),
                validators.digest,
                moved_to,
            ),
        )
    response.moved_to = moved_to
    return await read_listing(client, source, rules, response, validators, is_known)


async def read_listing(
    client: Client,
    source: Source,
    rules: RequestRules,
    response: Response,
    validators: Validators,
    is_known: IsKnown | None = None,
) -> Listing:
    """The rest of a fetch, once its first response is in."""
    moved_to = response.moved_to
    fresh = Validators(
        response.headers.get("etag", ""),
        response.headers.get("last-modified", ""),
        xxh3_128_hexdigest(response.body),
        moved_to,
    )
    if fresh.digest == validators.digest:
        return Listing(unchanged=True, validators=fresh)

    walk = _Walk(client, source, rules)
    await walk.run(
        response, is_known if validators.digest and not source.service.lists_all else None
    )
    harvest = walk.harvest
    if harvest.skipped and not harvest.postings:
        raise SourceError(
            f"none of its {harvest.skipped} items has an id, a title and a link;"
            " check the type and fields"
        )
    if harvest.incomplete:
        fresh = Validators(moved_to=moved_to)
    elif walk.saw_index or (len(walk.digests) > 1 and source.service.lists_all):
        # The first response says nothing of the others, so only all of them can be unchanged.
        fresh = Validators(
            digest=xxh3_128_hexdigest(" ".join(walk.digests).encode()), moved_to=moved_to
        )
        if fresh.digest == validators.digest:
            return Listing(unchanged=True, validators=fresh)
    return Listing(
        validators=fresh,
        postings=list(harvest.postings.values()),
        skipped=harvest.skipped,
        unreadable_ids=[id_ for id_ in harvest.unreadable_ids if id_ not in harvest.postings],
        incomplete=harvest.incomplete,
        retry_after=walk.retry_after,
    )


async def describe(client: Client, source: Source, posting: Posting) -> Posting:
    """The posting with what costs a request of its own. Raises only SourceError."""
    if not (details := source.adapter.details):
        return posting
    response = await client.get(details.address(source.address, posting), rules_for(source))
    document = document_of(response, source)
    described = await _parse(document, lambda: details.complete(posting, document))
    return described if screen(described, response.url, source.default_company) else posting


def rules_for(source: Source, *, force: bool = False) -> RequestRules:
    return RequestRules(
        home=source.address,
        headers=source.headers,
        timeout=source.timeout,
        gap=source.gap,
        usual_gap=source.service.gap,
        domains=source.service.domains,
        force=force,
    )


def document_of(response: Response, source: Source) -> Document:
    content_type = response.headers.get("content-type", "")
    return Document(response.body, response.url, content_type, source.board, source.fields)


class _Walk:
    """Follows a source from its first response to its last page."""

    def __init__(self, client: Client, source: Source, rules: RequestRules) -> None:
        self._client, self._source, self._rules = client, source, rules
        self._bytes = 0
        self._seconds = 0.0
        self.harvest = Harvest(source)
        self.digests: list[str] = []
        self.saw_index = False
        self.retry_after: float | None = None

    async def run(self, first: Response, is_known: IsKnown | None) -> None:
        following = await self._take(first)
        if self.saw_index:
            following = await self._take(await self._client.get(following, self._rules))
        try:
            while following and not (is_known and await is_known(self.harvest.last_id)):
                if self._bytes > MAX_FETCH_BYTES or self._seconds > MAX_FETCH_SECONDS:
                    raise TooLongError("the pages so far are too large or too slow to go on")
                following = await self._take(await self._client.get(following, self._rules))
        except TooLongError:
            raise
        except SourceError as error:
            is_missing = isinstance(error, StatusError) and error.status == 404
            if not (is_missing and self.harvest.ends_at_missing_page()):
                self.harvest.incomplete = f"page {len(self.digests) + 1}: {error}"
                self.retry_after = error.retry_after

    async def _take(self, response: Response) -> str:
        self._bytes += len(response.body)
        self._seconds += response.seconds
        document = document_of(response, self._source)
        return await _parse(document, lambda: self._read(document))

    def _read(self, document: Document) -> str:
        page = self._source.adapter.page(document)
        if page.see:
            if self.saw_index:
                raise SourceError("the reply is another index, not a list of jobs")
            self.saw_index = True
            return page.see
        following = self.harvest.take(page, document)
        self.digests.append(xxh3_128_hexdigest(document.body))
        return following


async def _parse(document: Document, work: Callable[[], T]) -> T:
    try:
        return await asyncio.to_thread(work) if len(document.body) > _SLOW_TO_PARSE else work()
    except SourceError:
        raise
    except Exception as error:  # a parser's own fault must cost one source, not the daemon
        log.debug("a reply could not be read", exc_info=True)
        raise SourceError(f"the reply could not be read ({type(error).__name__})") from error


def _conditions(validators: Validators) -> dict[str, str]:
    headers = {"If-None-Match": validators.etag, "If-Modified-Since": validators.last_modified}
    return {name: value for name, value in headers.items() if value}
