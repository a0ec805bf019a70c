"""The result of asking a source what it lists."""

from msgspec import Struct

from sources.posting import Posting

MAX_JOBS = 100_000  # on all pages together


class Validators(Struct, frozen=True, omit_defaults=True):
    """What lets the next fetch find out cheaply that nothing has changed."""

    etag: str = ""
    last_modified: str = ""
    digest: str = ""  # of the body
    moved_to: str = ""  # where a permanent redirect led


class Listing(Struct, kw_only=True):
    validators: Validators
    unchanged: bool = False  # a 304, or the same body again; there are then no postings
    postings: list[Posting] = []  # in the source's order, each id once
    skipped: int = 0  # items that could not be read
    unreadable_ids: list[str] = []  # of those that had one: they are still listed
    incomplete: str = ""  # why some pages are missing, if any are
    retry_after: float | None = None  # the pause that a missing page asked for


class SourceError(Exception):
    """A fetch that gave nothing. The message is in plain words and holds no address or secret."""

    def __init__(
        self, message: str, *, retry_after: float | None = None, offline: bool = False
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.offline = offline  # we never reached the network, so it says nothing of the source


class TooLongError(SourceError):
    """A list that may never end. Unlike one with a page missing, none of it is kept."""


def refuse_too_many_jobs(count: int) -> None:
    if count > MAX_JOBS:
        raise TooLongError(f"the source lists more than {MAX_JOBS:,} jobs")
