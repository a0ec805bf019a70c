"""Every place that a name or a code could mean."""

import re
import tomllib
from bisect import bisect_left
from collections import defaultdict
from functools import cache
from typing import Literal, NamedTuple

from aggregator.normalize.geography import world
from aggregator.normalize.names import DATA, name_key


class Meaning(NamedTuple):
    kind: Literal["region", "country", "state", "city"]
    # How likely this is what a name means. For a city, ten times the logarithm of its weighted
    # population: 50 is a large town and 65 a metropolis. The other kinds are set on that scale.
    fame: int
    country: str = ""
    state: str = ""
    name: str = ""  # of a region or a city


class _Areas(NamedTuple):
    names: dict[str, list[Meaning]]
    codes: dict[str, list[Meaning]]
    openings: set[str]  # the first words of longer names


_STATE = re.compile(r"\s*(?:([A-Z]{2,3}) )?(.+)", re.DOTALL)
_COUNTRY_BEFORE_US_STATE = {"CA", "DE", "IN"}
# Time zones, trades and words more often than countries.
_DOUBTFUL_CODES = set("AI AM AS BI ET FM HR IO ML NA QA PM SS ST TO TV".split())
_USUAL_LONG_CODES = {"ARG", "AUS", "AUT", "BEL", "BRA", "CAN", "CHE", "CHN", "COL", "CZE", "DEU"}
_USUAL_LONG_CODES |= {"ESP", "FRA", "GBR", "IND", "IRL", "ISR", "ITA", "JPN", "KOR", "MEX", "MYS"}
_USUAL_LONG_CODES |= {"NLD", "NZL", "PHL", "POL", "PRT", "ROU", "SGP", "SWE", "UKR", "VNM", "ZAF"}


@cache
def _cities() -> list[str]:
    """Runs of sorted lines, searched in place: far smaller and quicker to load than a dict."""
    text = (DATA / "cities.tsv").read_text("utf-8")
    # Each line is led by its line break, and the first, a comment, has none.
    return re.findall(r"\n.{0,1000}[^\n]*", text, re.DOTALL)


def _city_line(prefix: str) -> str:
    runs, start = _cities(), "\n" + prefix
    after = bisect_left(runs, start)
    for run in runs[max(after - 1, 0) : after + 1]:
        if (at := run.find(start)) >= 0:
            return run[at + 1 :].partition("\n")[0]
    return ""


def _cities_named(key: str) -> list[Meaning]:
    bearers = (bearer.split(",") for bearer in _city_line(key + "\t").split("\t")[1:])
    return [
        Meaning("city", int(fame), country, state, usual or key)
        for country, state, fame, usual in bearers
    ]


@cache
def _areas() -> _Areas:
    areas = _Areas(defaultdict(list), defaultdict(list), set())
    for key, region in world().regions.items():
        areas.names[key].append(Meaning("region", 90, name=region))
    for key, country in world().countries.items():
        areas.names[key].append(Meaning("country", 75, country))
    for code, country in world().codes.items():
        usual = code in _USUAL_LONG_CODES or (len(code) == 2 and code not in _DOUBTFUL_CODES)
        fame = 52 if code in _COUNTRY_BEFORE_US_STATE else 46 if usual else 20
        areas.codes[code].append(Meaning("country", fame, country))
    areas.codes["NA"].append(Meaning("region", 40, name="north-america"))

    tables = tomllib.loads((DATA / "areas.toml").read_text("utf-8"))
    for country, states in tables["states"].items():
        for found in filter(None, map(_STATE.match, states.split(","))):
            code = found[1] or ""
            for name in found[2].split("/"):
                fame = 72 if country == "US" else 62
                areas.names[name_key(name)].append(Meaning("state", fame, country, code))
            if code:
                fame = {"US": 50, "CA": 42, "AU": 40}.get(country, 20)
                areas.codes[code].append(Meaning("state", fame, country, code))
    for country, names in tables["lesser_states"].items():
        for name in names.split(","):
            areas.names[name_key(name)].append(Meaning("state", 29, country))
    for nickname, name in tables["nicknames"].items():
        city = _cities_named(name_key(name))[0]
        areas.names[name_key(nickname)].append(city._replace(fame=max(city.fame, 60)))

    for words in map(str.split, areas.names):
        areas.openings.update(" ".join(words[:count]) for count in range(1, len(words)))
    return areas


def meanings_of_name(key: str) -> list[Meaning]:
    return _areas().names.get(key, []) + _cities_named(key)


def meanings_of_code(code: str) -> list[Meaning]:
    return _areas().codes.get(code, [])


def opens_a_name(key: str) -> bool:
    """Whether some longer name starts with these words."""
    return key in _areas().openings or bool(_city_line(key + " "))
