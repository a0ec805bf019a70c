"""Where a job is, in a form by which two boards' wordings can be compared."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from aggregator.normalize.gazetteer import meanings_of_code, meanings_of_name, opens_a_name
from aggregator.normalize.geography import WORLDWIDE, country_named
from aggregator.normalize.names import name_key, unaccented
from aggregator.normalize.place import Place, read_place
from aggregator.normalize.workplace import STAND_IN, split_workplace
from aggregator.query.words import words

MOST_SPOTS = 8
_LONGEST_READ = 500
_LONGEST_NAME = 40
_FILLER = frozenset(
    """
    the a n in of or and from only based within near greater metro metropolitan area region city
    county office offices hq headquarters location locations multiple various several other more
    all any flexible fully full 100 first friendly optional tbd unknown none not specified
    job jobs position role work time timezone timezones zone zones hours
    """.split()
)


class PlaceKey(NamedTuple):
    spots: tuple[str, ...]  # its towns, or else one name for the whole area; none if unknown
    countries: tuple[str, ...]
    details: tuple[str, ...]  # of a single spot: the state, and words such as a district's name
    words: frozenset[str]  # with which a title could repeat a single spot


@lru_cache(maxsize=4096)
def place_key(location: str, stated_countries: tuple[str, ...]) -> PlaceKey:
    location = location[:_LONGEST_READ]
    place = read_place(location)
    countries = sorted({*filter(None, map(country_named, stated_countries))} or place.countries)
    if len(place.cities) > 1:
        return PlaceKey(place.cities[:MOST_SPOTS], tuple(countries[:MOST_SPOTS]), (), frozenset())
    names = list(_names(location, place))
    strangers = [name[:_LONGEST_NAME] for name in names if name][:MOST_SPOTS]
    # In "Tinyville, New York" the job is in a town too small for the gazetteer.
    town = [name for name in takewhile(bool, names) if not name.isdigit()]

    if place.cities and not town:
        spots = place.cities
    elif town := town or [name for name in strangers if not name.isdigit()]:
        spots = (" ".join([*place.regions, *town])[:_LONGEST_NAME],)
    else:
        area = [*countries, *place.states, *place.regions, *place.hours]
        area += [f"-{name}" for name in place.excluded]
        spots = (" ".join(area),) if area else (WORLDWIDE,) if place.workplace == "remote" else ()

    if not spots:
        return PlaceKey(spots, tuple(countries[:MOST_SPOTS]), (), frozenset())
    details = (*place.states[:MOST_SPOTS], *(name for name in strangers if name not in town))
    repeats = frozenset(words(" ".join([location, *place.cities]))) - _FILLER
    return PlaceKey(spots, tuple(countries[:MOST_SPOTS]), details, repeats)


def is_area_of(town: str, area: str, where: PlaceKey) -> bool:
    """Whether "TOWN, AREA" reads as the town with its state or country."""
    place = read_place(f"{town}, {area.upper()}")
    named = bool(place.states) or country_named(area) in where.countries
    return named and (place.cities, place.countries) == (where.spots, where.countries)


def _names(location: str, place: Place) -> Iterator[str]:
    """In order: each word that `place` doesn't account for, and "" for each of its cities."""
    keys = name_key(split_workplace(unaccented(location))[1]).split()
    start = 0
    while start < len(keys):
        end = _end_of_name(keys, start)
        name = " ".join(keys[start:end])
        start = end
        if name in _FILLER or name == STAND_IN:
            continue
        meanings = [*meanings_of_name(name), *meanings_of_code(name.upper())]
        if any(meaning.kind == "city" and meaning.name in place.cities for meaning in meanings):
            yield ""
        elif all(meaning.kind == "city" for meaning in meanings):
            yield name
        elif not place.cities and all(m.kind == "state" and not m.state for m in meanings):
            yield name  # an area with no code, such as "West Coast"


def _end_of_name(keys: list[str], start: int) -> int:
    end = longest = start + 1
    while end < len(keys) and opens_a_name(" ".join(keys[start:end])):
        end += 1
        if meanings_of_name(" ".join(keys[start:end])):
            longest = end
    return longest
