"""One `[[sources]]` table of the config."""

import difflib
import re
from urllib.parse import quote, unquote

from msgspec import Struct, structs

from sources.adapter import Adapter
from sources.adapters import ADAPTERS
from sources.addresses import origin
from sources.durations import Duration
from sources.mapping import Fields
from sources.service import Service

TITLE_GROUPS = ("title", "company", "location", "salary", "workplace")
RESERVED_NAME = "manual"  # the source of jobs that are submitted by hand

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_SUBDOMAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
_HEADER_NAME = re.compile(r"[A-Za-z0-9_-]+")
_KEYS_OF_SOME_TYPES = {
    "lists_all": ("feed", "json"),
    "title_pattern": ("feed", "json"),
    "fields": ("json",),
    "page_parameter": ("feed", "json"),
    "offset_parameter": ("feed", "json"),
}


class Source(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str  # the SOURCE in job:SOURCE:ID
    type: str
    board: str = ""  # the employer's name on its hiring system
    url: str = ""  # the exact address to request, on any host
    company: str = ""  # for jobs that come with none; default: board, else name
    every: Duration | None = None  # default: what the service's terms allow
    filter: str = ""  # a query that this source's jobs must match
    lists_all: bool = False  # feed and json: absence means closed
    title_pattern: str = ""  # feed and json: a regex with groups named as in TITLE_GROUPS
    fields: Fields | None = None  # json: where each field is
    page_parameter: str = ""  # feed and json: the query parameter that numbers pages
    offset_parameter: str = ""  # feed and json: the query parameter that skips jobs
    headers: dict[str, str] = {}  # sent to the source's own origin only, such as a token
    timeout: Duration = Duration(30)  # for one request, from connecting to the last byte
    gap: Duration | None = None  # between requests to its host; default: the service's

    def __post_init__(self) -> None:
        self._check_identity()
        self._check_address()
        self._check_reading()
        self._check_requests()

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def adapter(self) -> Adapter:
        return ADAPTERS[self.type]

    @property
    def service(self) -> Service:
        service = self.adapter.service
        return structs.replace(service, lists_all=True) if self.lists_all else service

    @property
    def address(self) -> str:
        """The first address requested. It may hold a secret."""
        return self.url or self.adapter.address.format(board=quote(unquote(self.board), safe=""))

    @property
    def coverage(self) -> list[object]:
        """What decides which ids are listed. After a change, an unseen id may be an old job."""
        keys = [self.type, self.address, self.lists_all, self.page_parameter, self.offset_parameter]
        if self.type != "json":
            return keys
        fields = self.fields or Fields()
        return [*keys, fields.items, fields.next, fields.id]

    @property
    def interval(self) -> float:
        return float(self.every or self.service.every)

    @property
    def default_company(self) -> str:
        """A job site is not the employer of the jobs on it, so its name never stands in."""
        is_job_site = self.service.label and not self.service.direct
        return self.company or ("" if is_job_site else self.board or self.name)

    def _check_identity(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise ValueError(
                f'name "{self.name}" must be up to 100 letters, digits, dots, hyphens and'
                ' underscores, starting with a letter or digit, like "acme-jobs"'
            )
        if self.name == RESERVED_NAME:
            raise ValueError(f'name "{self.name}" is kept for submitted jobs; choose another')
        if self.type not in ADAPTERS:
            word = "feed" if self.type.lower() in ("rss", "atom", "xml") else self.type.lower()
            close = difflib.get_close_matches(word, ADAPTERS, n=1)
            fix = f'did you mean "{close[0]}"?' if close else f"use one of {', '.join(ADAPTERS)}"
            raise ValueError(f'unknown type "{self.type}"; {fix}')

    def _check_address(self) -> None:
        usual = self.adapter.address
        if self.url:
            if not origin(self.url) or self.url != self.url.strip():
                raise ValueError('url must be a web address, like "https://example.org/jobs.rss"')
        elif not usual:
            raise ValueError(f'a {self.type} source needs url = "https://…"')
        elif "{board}" not in usual:
            if self.board:
                raise ValueError(f"{self.type} has no boards; remove board, or set url")
        elif not self.board.strip():
            raise ValueError(f'a {self.type} source needs board = "NAME", or a url')
        elif "/" in self.board or ("//{board}" in usual and not _SUBDOMAIN.fullmatch(self.board)):
            raise ValueError(
                'board must be a bare name, like "acme"; `jobwire add URL` finds it in an address'
            )

    def _check_reading(self) -> None:
        for key, types in _KEYS_OF_SOME_TYPES.items():
            if getattr(self, key) and self.type not in types:
                raise ValueError(f"{key} is only for {' and '.join(types)} sources; remove it")
        if self.page_parameter and self.offset_parameter:
            raise ValueError("set either page_parameter or offset_parameter, not both")
        if self.title_pattern:
            try:
                groups = set(re.compile(self.title_pattern).groupindex)
            except re.error as error:
                raise ValueError(f"title_pattern is not a regular expression: {error}") from None
            if not groups or not groups <= {*TITLE_GROUPS, "role", "place"}:
                raise ValueError(
                    f"title_pattern needs groups named among {', '.join(TITLE_GROUPS)},"
                    " like '(?P<title>.+) at (?P<company>.+)'"
                )

    def _check_requests(self) -> None:
        if self.every is not None and self.every < 1:
            raise ValueError('every must be at least "1s"')
        if not 0 < self.timeout <= 600:
            raise ValueError('timeout must be above "0s" and at most "10m"')
        for name, value in self.headers.items():
            if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
                raise ValueError(f'headers: "{name}" must be a plain name with one line of ASCII')
