"""Where a job is, from all that its posting says. Structured fields beat text."""

import re
from functools import lru_cache
from typing import NamedTuple

from aggregator.normalize.geography import (
    WORLDWIDE,
    countries_named,
    country_named,
    region_named,
    regions_holding,
    world,
)
from aggregator.normalize.place import areas_in_prose, read_place
from aggregator.normalize.prose import Prose
from aggregator.normalize.workplace import NOT_A_WORKPLACE
from sources.posting import Posting, Workplace

_TITLE_HINT = re.compile(r"remot|brid|on-?site|home|anywhere|wfh|travail")
# "Cook (Hybrid)" and "Writer - Remote, Spain", but not "Hybrid Cloud Architect".
_TITLE_NOTE = re.compile(
    rf"""
    (?: ^ | [(\[|,:/] | \s[-–—] ) \s? (?: (?:100\s?%|(?i:fully?|allows|no)|[A-Z]{{2,5}}) [ -] )?
    (?i: remot[eo] | hybrid(?!\s?/\s?(?:ev|electric)) | hybride | h[ií]brid[oa] | on-?site
      | home[ -]?office | work[ ]from[ ]home | anywhere | wfh | t[ée]l[ée]travail )
    (?i: \s(?:work(?:ing)?|role|position) )?
    (?= \s?(?:$|[()\[\]|,:/]|[-–—]\s) | \s(?:in|from|only|or|USA?|UK|EU)\b
      | (?<![dD]) [^()]{{,30}}\) )  # nothing else follows "Hybrid", as "Cloud" might
    [^)\]|]{{,60}}
    | ^(?i: remote ) (?=\s[A-Z])
      (?!\s(?i:(?:{NOT_A_WORKPLACE}|medic)\b|control|support|access|operat|pilot|desktop))
    """,
    re.VERBOSE,
)
_RESIDENCE = re.compile(
    r"\b(?<!not )(?<!n['’]t )(?<!no )"
    r"(?:must|need to|required to|should|only open to \w+|open only to \w+) "
    r"(?:currently )?(?:be )?(?:\w+ and |physically |an? (?:legal |permanent )?)?"
    r"(?:(?:(?:based|located|reside|residing|live|living) (?:anywhere )?(?:with)?in"
    r"|residents? (?:of|in)) ((?:U\.[SK]\.|[^.;:\n(]){2,80})|([\w.]+(?: \w+)?)[ -]based\b)",
    re.IGNORECASE,
)
# Where the list of places ends: "in Canada to serve clients in France".
_NEXT_CLAUSE = re.compile(
    r" (?:to|with|(?<!well )as(?! well)|for|because|since|but|and (?!the |in )[a-z]+) "
)
RESIDENCE_WORDS = frozenset(b"based located reside residing resident residents live living".split())


class Whereabouts(NamedTuple):
    countries: tuple[str, ...]
    workplace: Workplace | None
    remote_from: tuple[str, ...]


def locate(posting: Posting, description: Prose) -> Whereabouts:
    found = _combine(
        posting.location, _title_note(posting.title), posting.countries, posting.workplace
    )
    if found.workplace == "remote" and not found.remote_from:
        return found._replace(remote_from=_required_residence(description))
    return found


def _title_note(title: str) -> str:
    found = _TITLE_HINT.search(title.lower()) and _TITLE_NOTE.search(title)
    return found[0] if found else ""


def _required_residence(description: Prose) -> tuple[str, ...]:
    for word in sorted(RESIDENCE_WORDS.intersection(description.found)):
        for at in description.starts(word):
            for found in _RESIDENCE.finditer(description.text, max(0, at - 45), at + 110):
                for clause in _NEXT_CLAUSE.split(found[1] or found[2]):
                    if areas := areas_in_prose(clause):
                        return areas
    return ()


@lru_cache(maxsize=4096)
def _combine(
    location: str, note: str, stated: tuple[str, ...], workplace: Workplace | None
) -> Whereabouts:
    place = read_place(location)
    workplace = workplace or place.workplace or read_place(note).workplace
    areas = {*place.countries, *place.regions} or set(areas_in_prose(note))
    regions = areas & world().members.keys()
    countries = areas - regions

    stated_countries = {code for name in stated for code in _stated_countries(name)}
    if stated_countries:
        # Many services have room for one country only, so text that agrees may add to it.
        countries = stated_countries | (countries if stated_countries & countries else set())
        regions &= {region for code in countries for region in regions_holding(code)} - {WORLDWIDE}
    regions.update(filter(None, map(region_named, stated)))

    open_to = (countries | regions or set(place.hours)) if workplace == "remote" else set()
    if place.excluded:
        barred = _members(set(place.excluded))
        narrowed = {area for area in open_to if barred & _members({area})}
        open_to = (open_to - narrowed) | (_members(narrowed) - barred)
    return Whereabouts(tuple(sorted(countries)), workplace, tuple(sorted(open_to)))


def _stated_countries(name: str) -> tuple[str, ...]:
    code = country_named(name)
    return (code,) if code else tuple(filter(str.isupper, areas_in_prose(name)))


def _members(areas: set[str]) -> set[str]:
    return {code for area in areas for code in countries_named(area) or ()}
