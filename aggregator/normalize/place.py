"""What a location says: countries, regions, cities and the kind of workplace."""

import re
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from aggregator.normalize.gazetteer import Meaning
from aggregator.normalize.geography import WORLDWIDE, country_name
from aggregator.normalize.mentions import Mention, find_mentions
from aggregator.normalize.names import unaccented
from aggregator.normalize.workplace import ANYWHERE, split_workplace
from sources.posting import Workplace

MAX_LENGTH = 2000

_FLAG = re.compile("[🇦-🇿]{2}")
_PREFECTURE = re.compile(r"(?<=\w\w)[都府県市]")  # "東京都港区" has no spaces
# Written after a town there, and mostly also the code of some country or another's state.
_PROVINCE_CODES = {
    "BR": "AC AL AM AP BA CE DF ES GO MA MG MS MT PA PB PE PI PR RJ RN RO RR RS SC SE SP TO",
    "IT": "AG AL AN AO AP AQ AR AT AV BA BG BI BL BN BO BR BS BT BZ CA CB CE CH CL CN CO CR CS CT "
    "CZ EN FC FE FG FI FM FR GE GO GR IM IS KR LC LE LI LO LT LU MB MC ME MI MN MO MS MT NA NO NU "
    "OR PA PC PD PE PG PI PN PO PR PT PU PV PZ RA RC RE RG RI RM RN RO SA SI SO SP SR SS SU SV TA "
    "TE TN TO TP TR TS TV UD VA VB VC VE VI VR VT VV",
}

# On the scale of `Meaning.fame`.
_CREDIBLE = 30  # a meaning below this needs a neighbour that bears it out
_TOWN = 42
_LARGE_TOWN = 50
_WELL_KNOWN = 56
_FAMOUS = 62
_METROPOLIS = 64
_ABOVE_COUNTRIES = 80


class Place(Struct, frozen=True):
    """Every tuple is sorted."""

    countries: tuple[str, ...] = ()
    workplace: Workplace | None = None
    regions: tuple[str, ...] = ()
    cities: tuple[str, ...] = ()  # by usual name, folded: "munich" for "München"
    states: tuple[str, ...] = ()  # such as "US-OR", where the text names one
    hours: tuple[str, ...] = ()  # countries and regions named for their time zones
    excluded: tuple[str, ...] = ()  # countries and regions ruled out


def read_place(text: str) -> Place:
    return _read(text[:MAX_LENGTH])


def areas_in_prose(text: str) -> tuple[str, ...]:
    """The countries and regions of running text, where only famous names count."""
    text = re.sub(r"\b(?:us|world|global\w*|international)\b", "-", text[:MAX_LENGTH])
    mentions = [m for m in find_mentions(unaccented(text)) if m.role == "place"]
    meanings = filter(None, _likeliest(mentions))
    return _sorted({m.country or m.name for m in meanings if m.fame >= _FAMOUS})


@lru_cache(maxsize=4096)
def _read(text: str) -> Place:
    workplace, rest = split_workplace(unaccented(_FLAG.sub(_flag_country, text)))
    mentions = find_mentions(rest if rest.isascii() else _PREFECTURE.sub(", ", rest))
    roles: dict[str, list[Meaning]] = {"place": [], "hours": [], "excluded": []}
    for mention, meaning in zip(mentions, _settle(mentions, _likeliest(mentions)), strict=True):
        if meaning:
            roles[mention.role].append(meaning)

    named = roles["place"]
    regions = {meaning.name for meaning in named if meaning.kind == "region"}
    if not named and not roles["hours"] and ANYWHERE.search(text):
        regions.add(WORLDWIDE)
    return Place(
        countries=_sorted({meaning.country for meaning in named}),
        workplace=workplace,
        regions=_sorted(regions),
        cities=_sorted({meaning.name for meaning in named if meaning.kind == "city"}),
        states=_sorted({f"{m.country}-{m.state}" for m in named if m.kind == "state" and m.state}),
        hours=_areas(roles["hours"]),
        excluded=_areas(roles["excluded"]),
    )


def _flag_country(flag: re.Match[str]) -> str:
    """A flag is its country's code, in letters of their own."""
    code = "".join(chr(ord(letter) - ord("🇦") + ord("A")) for letter in flag[0])
    return f"; {country_name(code)}; "


def _sorted(names: set[str]) -> tuple[str, ...]:
    return tuple(sorted(names - {""}))


def _areas(meanings: list[Meaning]) -> tuple[str, ...]:
    return _sorted({m.country or m.name for m in meanings if m.kind in {"country", "region"}})


def _likeliest(mentions: list[Mention]) -> list[Meaning | None]:
    """A meaning for each mention, such that their fame and their agreement add up to the most."""
    paths: list[tuple[int, list[Meaning | None]]] = [(0, [None])]
    for mention in mentions:
        extended = []
        for fame, meaning in _choices(mention):
            scores = [score + _agreement(path[-1], meaning, mention) for score, path in paths]
            best = max(scores)
            extended.append((best + fame, [*paths[scores.index(best)][1], meaning]))
        paths = extended
    return max(paths, key=lambda path: path[0])[1][1:]


def _choices(mention: Mention) -> list[tuple[int, Meaning | None]]:
    """The meanings of a mention with their weights; None is that it is no place at all."""
    names_a_country = not mention.is_code and any(m.kind == "country" for m in mention.meanings)
    choices: list[tuple[int, Meaning | None]] = [
        # Only a state can make "Mexico" a town: in "Canada, Mexico, USA" it is the country.
        (meaning.fame - 33 * (names_a_country and meaning.kind == "city"), meaning)
        for meaning in mention.meanings
    ]
    doubt = _WELL_KNOWN if mention.among_strangers else _CREDIBLE
    return [*choices, (_ABOVE_COUNTRIES if mention.lends_its_name else doubt, None)]


def _agreement(before: Meaning | None, after: Meaning | None, mention: Mention) -> int:
    """The fame that two neighbours gain by fitting together; `mention` is the later one's."""
    if not before or not after:
        return 0
    if before.kind == after.kind == "country":  # "Armenia, Georgia"
        return 4 if before.country != after.country else 0
    if before.country != after.country:
        return 0
    if before.kind == after.kind or mention.gap == "break":  # a list within one country
        return 5
    if {before.kind, after.kind} != {"city", "state"}:  # a place and its country
        return 36
    if before.kind == "state":  # "NY - Albany"
        return 25 if before.state == after.state else 5
    if not before.state:  # only US cities are listed with their state
        return 40
    if before.state != after.state:
        return 10
    return 75 if before.fame >= _TOWN else 55  # "Richmond, CA" is in California, "London, CA" not


def _settle(mentions: list[Mention], meanings: list[Meaning | None]) -> list[Meaning | None]:
    """Mends each "City, Area" and "Country - City" whose halves came out in different countries."""
    for at, (first, second) in enumerate(pairwise(list(meanings))):
        later = mentions[at + 1]
        if not first or not second or first.country == second.country:
            continue
        is_last = all(not m or m.country == first.country for m in meanings[at + 2 : at + 3])
        if later.is_code and is_last and _is_province_code(first, second):
            meanings[at + 1] = None
        elif later.gap == "break":
            continue
        elif first.kind == second.kind == "city":
            if first.fame < _LARGE_TOWN and second.fame >= _METROPOLIS and len(mentions) == 2:
                meanings[at] = _namesake(first, second)  # a district: "Newtown, Sydney"
        elif (first.kind, second.kind) == ("country", "city"):
            if second.fame < _WELL_KNOWN and len(mentions) == 2:
                meanings[at + 1] = _namesake(second, first)
        elif first.kind != "city" or (first.fame >= _WELL_KNOWN and _may_be_a_metropolis(later)):
            continue  # a list, such as "London, New York"
        elif second.kind == "state" and second.country != "US" and first.fame >= _METROPOLIS:
            meanings[at + 1] = None if later.is_code else second  # some local code
        elif second.kind == "state" or (second.kind == "country" and first.fame < _FAMOUS):
            meanings[at] = _namesake(first, second)
    return meanings


def _is_province_code(city: Meaning, code: Meaning) -> bool:
    """As in "Bergamo (BG)" and "Cuiabá/MT", but not "Milan, OH"."""
    is_city = city.kind == "city" and city.fame >= _TOWN
    return is_city and (code.state or code.country) in _PROVINCE_CODES.get(city.country, "").split()


def _may_be_a_metropolis(mention: Mention) -> bool:
    return any(
        meaning.kind == "city" and meaning.fame >= _METROPOLIS for meaning in mention.meanings
    )


def _namesake(city: Meaning, area: Meaning) -> Meaning:
    """A town of the same name, too small to be listed."""
    return city._replace(country=area.country)
