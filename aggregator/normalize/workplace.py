"""Remote, hybrid or on site, as a location or a title words it."""

import re
from functools import cache

from sources.posting import Workplace

_REMOTE = r"""
    remote(?:ly)?(?![ ]sensing) | anywhere | wfh | home[ -]?(?:office|based|working)
    | work(?:ing)?[ -](?:from|at)[ -]home | virtual | distributed | telecommut\w* | telework\w*
    | remot[oa] | teletravail | teletrabajo | a[ ]distance | zdaln\w+ | ortsunabhangig | thuiswerk
"""
_ONSITE = r"""
    on[ -]?site | in[ -](?:office|person) | office[ -]based | work[ ]from[ ]office
    | vor[ ]ort | sur[ ]site | presen[ct]i[ae]l | stacjonarn\w+
"""
_WORDING = rf"""\b(?:
      (?P<hybrid>
        (?:hybrid|partial(?:ly)?|partly|teilweise|\d[ ]?(?:days?|tage?|jours?))[ -](?:{_REMOTE})
        | teletravail[ ]partiel | hybrid[eo]? | hibrid[oa] | ibrid[oa] | hybrydow\w+
        | [1-4][ ]?(?:days?|x)(?:[ ]?(?:/|a|per)[ ]?week)?[ ](?:{_ONSITE}|in[ ]the[ ]office)
      )
      | (?P<onsite> (?:no|not|non|kein|pas[ ]de|not[ ]a)[ -](?:{_REMOTE}) | {_ONSITE})
      | (?P<remote> {_REMOTE})
    )\b"""
_FREEST_FIRST: tuple[Workplace, ...] = ("remote", "hybrid", "onsite")

STAND_IN = "workplace"
ANYWHERE = re.compile(r"\banywhere\b", re.IGNORECASE)


@cache
def _wording() -> re.Pattern[str]:
    """Slow to compile, and a fetch that finds nothing new never needs it."""
    return re.compile(_WORDING, re.VERBOSE | re.IGNORECASE)


def split_workplace(text: str) -> tuple[Workplace | None, str]:
    """The freest workplace that unaccented `text` offers, and the text with a stand-in for it."""
    offered = {found.lastgroup for found in _wording().finditer(text)}
    for workplace in _FREEST_FIRST:
        if workplace in offered:
            return workplace, _wording().sub(STAND_IN, text)
    return None, text
