"""What is remembered of a posting so that its copies can be recognised, even after pruning."""

from binascii import b2a_base64
from itertools import chain

from msgspec import Struct
from xxhash import xxh3_128_digest

from aggregator.identity.links import Reach, read_link
from aggregator.identity.names import known_company, title_parts
from aggregator.identity.places import PlaceKey, is_area_of, place_key
from sources.posting import Posting

_LONGEST_TITLE = 120
_WORKPLACES = {
    **dict.fromkeys(["remote", "fully remote", "full remote", "100 remote"], "remote"),
    **dict.fromkeys(["onsite", "on site", "in office"], "onsite"),
    "hybrid": "hybrid",
}


class Sighting(Struct, frozen=True, array_like=True):
    ref: str
    opening: str  # the ref of the opening that it belongs to
    marks: tuple[str, ...]  # what it is filed under: its link, then its wording in each spot
    created_at: int
    reach: Reach | None  # of its link; None, with no mark, if other postings share the link
    system: str  # the hiring system, if the link holds a posting id
    company: str
    title: str  # words, with commas between the parts
    workplace: str  # if the title states one
    spots: tuple[str, ...]
    countries: tuple[str, ...]
    details: tuple[str, ...]

    @property
    def source(self) -> str:
        return self.ref.partition(":")[0]

    @property
    def link_mark(self) -> str | None:
        return None if self.reach is None else self.marks[0]

    @property
    def wording_marks(self) -> tuple[str, ...]:
        return self.marks if self.reach is None else self.marks[1:]


def sight(source: str, posting: Posting, created_at: int, *, shared_link: bool) -> Sighting:
    company = known_company(posting.company)
    where = place_key(posting.location, posting.countries)
    parts, workplace = _role(posting.title, where)
    role = " ".join(sorted(chain.from_iterable(parts)))

    # The spot is part of the mark, so that one title in 500 cities crowds no mark.
    spots = where.spots if company and role else ()
    marks = [_digest(f"{company}\n{role}\n{spot}") for spot in spots]
    link = read_link(posting.url)
    reach = None if shared_link else link.reach(company)
    if reach is not None:
        detail = f"{role}\n{where.spots}" if reach is Reach.CAREERS_PAGE else ""
        marks.insert(0, _digest(f"{link.site}{link.page}\n{detail}"))

    ref = f"{source}:{posting.id}"
    return Sighting(
        ref=ref,
        opening=ref,
        marks=tuple(marks),
        created_at=created_at,
        reach=reach,
        system=link.site if reach is Reach.POSTING else "",
        company=company[:40],
        title=",".join(map(" ".join, parts))[:_LONGEST_TITLE],
        workplace=workplace,
        spots=where.spots,
        countries=where.countries,
        details=where.details,
    )


def _role(title: str, where: PlaceKey) -> tuple[list[list[str]], str]:
    """The title without parts that repeat the place, as in "Welder (Bonn)"; and its workplace."""
    parts = title_parts(title)
    role, workplace, town = [], "", ""
    for part in parts:
        text = " ".join(part)
        if text in _WORKPLACES:
            workplace = _WORKPLACES[text]
        elif where.words.issuperset(part):
            town = text
            continue
        elif not (town and is_area_of(town, text, where)):
            role.append(part)
        town = ""
    return role or parts, workplace


def _digest(text: str) -> str:
    digest = xxh3_128_digest(text.encode(errors="replace"))[:9]
    return b2a_base64(digest, newline=False).decode()
