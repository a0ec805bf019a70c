"""A source's memory of every id it has listed, and what a fetch changes in it. No I/O here."""

from collections import Counter
from collections.abc import Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from sources.durations import DAY, WEEK
from sources.listing import Listing
from sources.posting import Posting
from sources.service import Service

REMEMBERED_FOR = 90 * DAY
OPEN_WHILE_UNLISTED = 30 * DAY
# Some sources show a job days after its date.
NEWS_FOR = WEEK


class Entry(Struct, frozen=True, array_like=True):
    digest: str  # of the posting, to skip it while it is unchanged
    title: str  # a digest too: a closed id that returns under another title is a new job
    opening: str  # the ref it is shown under: its own, or its first copy's
    created_at: int  # the opening's
    marks: tuple[str, ...] = ()
    filtered: bool = False
    ends_at: int | None = None
    unlisted_at: int | None = None

    def has_ended(self, now: int) -> bool:
        return self.ends_at is not None and self.ends_at <= now


Ledger = Mapping[str, Entry]
decode_entry = msgspec.json.Decoder(Entry).decode


class Visit(Struct, frozen=True, kw_only=True):
    """The circumstances of one fetch."""

    source: str
    service: Service
    now: int
    previous: int | None  # the last complete fetch of this address; without one, all is silent
    review: bool = False  # the rules have changed, so unchanged postings need another look
    complete: bool = True  # absence from the listing can be believed

    def ref(self, id: str) -> str:
        return f"{self.source}:{id}"


class Arrival(Struct, kw_only=True):
    """A posting that is new, or that has to be stored again."""

    posting: Posting
    entry: Entry
    was: Entry | None
    is_new: bool = False
    is_news: bool = False  # to be announced, unless it turns out to be a copy or unwanted


def digest(value: object) -> str:
    return xxh3_64_hexdigest(msgspec.msgpack.encode(value))


def listed_ids(listing: Listing) -> set[str]:
    return {*(posting.id for posting in listing.postings), *listing.unreadable_ids}


def arrivals(listing: Listing, ledger: Ledger, visit: Visit) -> list[Arrival]:
    """The postings that need work: silent ones newest first, then the news oldest first."""
    rivals = _rivals(listing, ledger)
    found = []
    for posting in listing.postings:
        was = ledger.get(posting.id)
        fingerprint = digest(posting)
        if was is None or _is_reused(was, posting, visit):
            found.append(_new(posting, fingerprint, was, visit))
        elif visit.review or was.digest != fingerprint or was.unlisted_at or posting.id in rivals:
            entry = replace(
                was,
                digest=fingerprint,
                title=_title_digest(posting),
                opening=visit.ref(posting.id) if posting.id in rivals else was.opening,
                ends_at=_end(posting, was.created_at, visit.service),
                unlisted_at=None,
            )
            found.append(Arrival(posting=posting, entry=entry, was=was))
    found.sort(key=lambda arrival: arrival.entry.created_at, reverse=True)
    return [a for a in found if not a.is_news] + [a for a in reversed(found) if a.is_news]


def departures(listing: Listing, ledger: Ledger, visit: Visit) -> dict[str, Entry]:
    """The entries that this fetch no longer lists, as they are to be from now on.

    A review also takes those that left earlier but are still open, to judge them again.
    """
    listed = listed_ids(listing)
    last_listed = visit.previous or visit.now
    end = visit.now if visit.service.lists_all else last_listed + OPEN_WHILE_UNLISTED
    leaving = {}
    for id, entry in ledger.items():
        if id in listed:
            continue
        if visit.complete and not entry.unlisted_at:
            ends_at = min(end, entry.ends_at or end)
            leaving[id] = replace(entry, unlisted_at=visit.now, ends_at=ends_at)
        elif visit.review and not entry.has_ended(visit.now):
            leaving[id] = entry
    return leaving


def showable(listing: Listing, ledger: Ledger, visit: Visit) -> list[Arrival]:
    """The known postings that are wanted and open, newest first."""
    found = [
        Arrival(posting=posting, entry=entry, was=entry)
        for posting in listing.postings
        if not (entry := ledger[posting.id]).filtered and not entry.has_ended(visit.now)
    ]
    return sorted(found, key=lambda arrival: arrival.entry.created_at, reverse=True)


def forgotten(ledger: Ledger, visit: Visit) -> list[str]:
    # Counted up to the previous fetch, so that the first one after an outage forgets nothing.
    horizon = (visit.previous or 0) - REMEMBERED_FOR
    return [id for id, entry in ledger.items() if entry.unlisted_at and entry.unlisted_at < horizon]


def open_counts(ledger: Ledger, visit: Visit) -> Counter[str]:
    """The jobs this source would have on a board with no `keep`, by the source in their ref."""
    refs = {e.opening for e in ledger.values() if not e.filtered and not e.has_ended(visit.now)}
    return Counter(ref.partition(":")[0] for ref in refs)


def _new(posting: Posting, fingerprint: str, was: Entry | None, visit: Visit) -> Arrival:
    # A draft can be months older than its publication, so it only dates a first import.
    stated = posting.published_at or (None if visit.previous else posting.drafted_at)
    created_at = min(stated or visit.now, visit.now)
    entry = Entry(
        digest=fingerprint,
        title=_title_digest(posting),
        opening=visit.ref(posting.id),
        created_at=created_at,
        ends_at=_end(posting, created_at, visit.service),
    )
    is_news = visit.previous is not None and created_at >= visit.previous - NEWS_FOR
    return Arrival(posting=posting, entry=entry, was=was, is_new=True, is_news=is_news)


def _is_reused(was: Entry, posting: Posting, visit: Visit) -> bool:
    closed = was.unlisted_at is not None and was.has_ended(visit.now)
    return closed and was.title != _title_digest(posting)


def _rivals(listing: Listing, ledger: Ledger) -> set[str]:
    """Ids once taken for one opening, which listing them together shows to be several."""
    ids_by_opening: dict[str, list[str]] = {}
    for posting in listing.postings:
        if entry := ledger.get(posting.id):
            ids_by_opening.setdefault(entry.opening, []).append(posting.id)
    return {id for ids in ids_by_opening.values() if len(ids) > 1 for id in ids}


def _end(posting: Posting, created_at: int, service: Service) -> int | None:
    if posting.expires_at or service.lifetime is None:
        return posting.expires_at
    return int((posting.published_at or created_at) + service.lifetime)


def _title_digest(posting: Posting) -> str:
    return digest(posting.title.casefold())[:8]
