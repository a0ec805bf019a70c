"""Remote, hybrid or on site, as a location or a title words it."""

import re
from functools import cache

from sources.posting import Workplace

# What "remote" describes when it is not the workplace.
NOT_A_WORKPLACE = r"""
    sensing | sites?(?![ ]rel) | mines? | camps? | areas? | communit(?:y|ies)(?![ ]\w) | islands?
    | handling | (?:patient[ ])?monitoring
"""
_REMOTE = rf"""
    remote(?:ly)?(?![ ](?:{NOT_A_WORKPLACE})\b) | anywhere | wfh | home[ -]?(?:office|based|working)
    | work(?:ing)?[ -](?:from|at)[ -]home | virtual(?![ ]ward)
    | distributed | telecommut\w* | telework\w*
    | remot[oa] | teletravail | teletrabajo | a[ ]distance | zdaln\w+ | ortsunabhangig | thuiswerk
    | desde[ ]casa | distans | etatyo | uzaktan | tavmunka | z[ ]domova | удаленн\w+ | віддалено
    | リモート | 在宅勤務
"""
_ONSITE = r"""
    on[ -]?(?:site|campus) | in[ -](?:office|person) | office[ -]based | work[ ]from[ ]office
    | vor[ ]ort | sur[ ]site | presen[ct]i[ae]l | stacjonarn\w+ | in[ ]sede | op[ ]locatie
"""
_WORDING = rf"""\b(?:
      (?P<hybrid>
        (?:hybrid|partial(?:ly)?|partly|teilweise|\d[ ]?(?:days?|tage?|jours?|dias?)(?:[ ]de)?)
          [ -](?:{_REMOTE})
        | (?:{_REMOTE})[ ](?:partiel|occasionnel|ponctuel|\(?[1-4][ ]?(?:days?|tage?|jours?|dias?))
          (?![^,;]{{,20}}(?:month|quarter|year))
        | hybrid[eo]? | hibri(?:d[oa]?|t) | ibrid[oa] | hybrydow\w+ | semi-?presencial
        | [1-4][ ]?(?:days?|x)(?:[ ]?(?:/|a|per)[ ]?week)?[ ](?:{_ONSITE}|in[ ]the[ ]office)
      )
      | (?P<onsite> (?:no|not|non|kein|pas[ ]de|not[ ]a)[ -](?:{_REMOTE}) | {_ONSITE}
        | remote(?:[ ]work(?:ing)?)?
          (?::[ ]?no(?![ ]\w)|[ ](?:is[ ])?not[ ](?:available|possible)(?![ ]in\b))
      )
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
