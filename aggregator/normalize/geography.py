"""Countries, and the regions that hold them."""

import tomllib
from functools import cache
from typing import NamedTuple

from aggregator.normalize.names import DATA, name_key

WORLDWIDE = "worldwide"


class World(NamedTuple):
    names: dict[str, str]  # ISO code: English name
    codes: dict[str, str]  # two- or three-letter code: ISO code
    countries: dict[str, str]  # name key: ISO code
    regions: dict[str, str]  # name key: region
    members: dict[str, frozenset[str]]  # region: ISO codes


@cache
def world() -> World:
    known = World({}, {}, {}, {}, {})
    parts: dict[str, set[str]] = {}
    for line in (DATA / "countries.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            code, long_code, continent, name = line.split("\t")
            known.names[code] = name
            known.codes[code] = known.codes[long_code] = known.countries[name_key(name)] = code
            parts[code] = {code}
            parts.setdefault(f"@{continent}", set()).add(code)

    extra = tomllib.loads((DATA / "regions.toml").read_text("utf-8"))
    for code, names in extra["other_names"].items():
        known.countries.update((name_key(name), code) for name in names.split(","))
    for region, entry in extra["regions"].items():
        parts[region] = {code for part in entry["holds"].split() for code in parts[part]}
        parts[region] -= set(entry.get("without", "").split())
        known.members[region] = frozenset(parts[region])
        names = [region, *entry["names"].split(",")]
        known.regions.update((name_key(name), region) for name in names)
    return known


def country_named(name: str) -> str | None:
    """The ISO code for a country's code or name, in any case."""
    return world().codes.get(name.strip().upper()) or world().countries.get(name_key(name))


def region_named(name: str) -> str | None:
    """A region as `remote_from` spells it: "latam" for "Latin America"."""
    return world().regions.get(name_key(name))


def countries_named(name: str) -> frozenset[str] | None:
    """The ISO codes that a code, a country's name or a region stands for."""
    if code := country_named(name):
        return frozenset([code])
    return world().members.get(region_named(name) or "")


@cache
def _holders() -> dict[str, frozenset[str]]:
    regions = world().members.items()
    return {
        code: frozenset(region for region, members in regions if code in members)
        for code in world().names
    }


def regions_holding(code: str) -> frozenset[str]:
    """Every region that a country lies in, "worldwide" included."""
    return _holders().get(code, frozenset())


def country_name(code: str) -> str:
    """The English name for an ISO code; anything else comes back as it is."""
    return world().names.get(code, code)
