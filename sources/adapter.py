"""What an adapter is given and what it gives back. Adapters do no I/O."""

from collections.abc import Callable

from msgspec import Struct

from sources.formats.item import Item
from sources.mapping import Fields
from sources.posting import Posting
from sources.service import Service


class Document(Struct, frozen=True):
    """One response, and what the config says about reading it."""

    body: bytes
    url: str
    content_type: str = ""
    board: str = ""
    fields: Fields | None = None


class Paging(Struct, frozen=True):
    """How to ask for the next page by changing one query parameter."""

    parameter: str
    by_offset: bool = False  # it counts items, not pages
    first: int = 1  # the number of the first page
    size: int = 0  # a page with fewer items is the last; 0 if not known


class Page(Struct):
    items: list[Item]
    paging: Paging | None = None
    next_url: str = ""  # for services that name the next page themselves
    total: int = 0  # items on all pages; 0 if not stated
    see: str = ""  # this is only an index, and the jobs are at that address
    cut_short: bool = False


class Details(Struct, frozen=True):
    """For services whose list leaves out part of each job."""

    address: Callable[[str, Posting], str]  # from the list's address
    complete: Callable[[Posting, Document], Posting]


class Adapter(Struct, frozen=True, kw_only=True):
    service: Service
    address: str = ""  # with {board} where the board's name goes; empty if `url` is required
    page: Callable[[Document], Page]
    posting: Callable[[Item, Document], Posting | None]  # None for what is not an advert
    details: Details | None = None
    # Patterns of the addresses that people paste, from the host name on, each with the address to
    # request ("" for the usual one). {board}, {subdomain} and {rest} stand for the parts that vary.
    sites: dict[str, str] = {}
    # For boards on the employer's own domain: text in their pages, and the path to request there.
    marks: dict[str, str] = {}
    empty_if_unknown: bool = False  # a misspelt board looks like one with no jobs
    telltale: str = ""  # text by which its replies are known at any address
