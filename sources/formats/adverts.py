"""Company, role, place and pay out of a free-text advert, as posted on Hacker News.

Most open with a headline of parts between bars: the company first, and the rest in any order.
Each part is told by its words. What the headline leaves out is looked for in labelled lines,
then in a list of roles, then in a sentence such as "we are hiring a designer".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from itertools import islice

from msgspec import Struct

from sources.formats import advert_words as words
from sources.formats.markup import without_tags

_READ = 8_000  # characters of a post
_LONGEST_PART = 140
_MOST_ROLES = 3

_BREAK = re.compile(r"<p>|<br ?/?>|</?pre>|<li>")
_LINK = re.compile(r"https?://[^\s|)]+|\bwww\.[^\s|)]+")
_DOMAIN = re.compile(r"[a-z0-9.-]+\.[a-z]{2,10}(?:/\S*)?")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LEFTOVERS = re.compile(r"\([\s,]*\)|\[\s*\]|, ?(?=\))|\($")
_EMOJI_CODE = re.compile(r"(?<!\w):[a-z_]+:")
_OTHER_SEPARATOR = re.compile(r" (?:[-–—•·]|--|//?|I(?= [A-Z])) ")
_BESIDE_NAME = re.compile(r"\([^()]*\)|(?<= [-–—] ).+")
_PART_LABEL = re.compile(r"^(?:locations?|roles?|positions?): ?", re.IGNORECASE)
_LABELLED = re.compile(r"\W{0,4}([A-Za-z ()]{3,20}):\s*(\S.*)")
_NAME_END = re.compile(r"\s+(?i:is|are|is looking|hiring|seeks|we're)\b|\s?--|\s[-–—]\s|:(?:\s|$)")
_ROLE_END = re.compile(r"\s?[|:•!]|\s[-–—]\s*(?=[$€£])|\s?\(?[$€£]")
_EDGES = " \t-–—:;,*•·|>/&+"


class Advert(Struct):
    company: str = ""
    role: str = ""
    place: str = ""
    pay: str = ""
    employment: str = ""


def read_advert(html: str) -> Advert | None:
    """None for a comment that advertises nothing."""
    text = unescape(without_tags(_BREAK.sub("\n", html[:_READ]))).replace("|\n", "| ")
    lines = [line for raw in text.splitlines() if (line := " ".join(raw.split())[:1000])]
    if not lines or words.JOB_SEEKER.search(text[:1000]):
        return None
    parts = _headline(lines)
    advert = _from_headline(parts) if parts else Advert()
    labelled = dict(reversed(list(_labelled(lines))))
    advert.company = advert.company or _name(labelled.get("company", ""))
    advert.role = advert.role or labelled.get("role", "") or _listed_roles(lines[bool(parts) :])
    advert.role = advert.role or _role_in_prose(text)
    if labelled.get("place") and not words.names_a_place(advert.place):
        advert.place = "; ".join(filter(None, [labelled["place"], advert.place]))
    advert.place = advert.place or ("" if parts else words.place_in_prose(lines[0]))
    advert.pay = advert.pay or labelled.get("pay", "")
    if not advert.company and words.INTRODUCTION.search(lines[0][:100]):
        advert.company = _name(lines[0])
    is_headline = len(parts) > 2 or (parts and (advert.role or advert.place))
    is_prose_advert = advert.role and (advert.place or words.INVITATION.search(text))
    return advert if (is_headline or is_prose_advert) and (advert.company or advert.role) else None


def _headline(lines: list[str]) -> list[str]:
    for line in lines[:3]:
        if len(parts := line.split("|")) > (1 if line is lines[0] else 2):
            break
    else:
        parts = _OTHER_SEPARATOR.split(lines[0])
        is_terse = len(parts) > 1 and all(len(part) < 80 for part in parts[:3])
        if not (is_terse and words.has_job_words(lines[0])):
            return []
    return [tidy for part in parts[:20] if (tidy := _tidy(part))]


def _from_headline(parts: list[str]) -> Advert:
    advert = Advert()
    first, *rest = parts
    if _is_company(first, rest):
        advert.company = _name(first)
        advert.role = _role_in_prose(first)
        parts = [*filter(words.names_a_place, _BESIDE_NAME.findall(first)), *rest]
    kinds: dict[str, list[str]] = defaultdict(list)
    for part in parts:
        for kind, text in _tell(part):
            kinds[kind].append(text)
    names, places = kinds["name"], kinds["place"]
    if not advert.company and names:
        advert.company = _name(names.pop(0))
    if not any(words.names_a_place(place) or words.REMOTE.search(place) for place in places):
        places = names[:1] + places
    advert.role = ", ".join(kinds["role"][:_MOST_ROLES]) or advert.role or _first(kinds["field"])
    advert.place = "; ".join(place.strip("()[]") if place[0] in "([" else place for place in places)
    advert.pay, advert.employment = _first(kinds["pay"]), _first(kinds["employment"])
    return advert


def _tell(part: str) -> Iterator[tuple[str, str]]:
    """Each kind of thing that one part of a headline states, with its words."""
    if employment := words.EMPLOYMENT.search(part):
        yield "employment", employment[0]
    if len(part) > _LONGEST_PART or _DOMAIN.fullmatch(part):
        return
    if pay := words.PAY.search(part):
        if not words.NOT_PAY.search(part):
            yield "pay", part[pay.start() :]
        part = part[: pay.start()]
    part = _tidy(_PART_LABEL.sub("", part))
    if words.ROLE.search(_ASIDE.sub("", part)) and not words.is_only_terms(part):
        yield "role", part
        for aside in filter(words.WORKPLACE.search, _ASIDE.findall(part)):
            yield "place", aside
        return
    part = _tidy(words.EMPLOYMENT.sub("", part))
    if words.WORKPLACE.search(part) or words.names_a_place(part):
        yield "place", part
    elif words.FIELD.search(part):
        yield "field", part
    elif words.is_proper_name(part) and not pay:
        yield "name", part  # a small town, or the company if that did not come first


def _first(texts: list[str]) -> str:
    return texts[0] if texts else ""


def _is_company(part: str, others: list[str]) -> bool:
    name = _name(part)
    is_role = words.ROLE_AT_END.search(name) and len(name.split()) > 1
    is_the_only_role = is_role and not any(map(words.ROLE.search, others))
    return not (is_the_only_role or words.is_only_terms(name) or words.is_only_a_place(name))


def _name(text: str) -> str:
    """The name that a text opens with, or "" if it opens with a sentence."""
    name = _NAME_END.split(_tidy(_ASIDE.sub("", text)))[0].strip(_EDGES)
    is_name = len(name.split()) <= 6 and not words.PRONOUN.match(name)
    return name if is_name else ""


def _tidy(text: str) -> str:
    """Without links, and without what follows one: there the headline has run into the body."""
    before, *after = _LINK.split(_EMOJI_CODE.sub("", text))
    if after and before.count("(") > before.count(")"):
        before += after[0]
    elif after and not before.strip(_EDGES) and len(after[0]) < 40:
        before = after[0]
    return " ".join(_LEFTOVERS.sub("", before).split()).strip(_EDGES)


def _labelled(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        found = _LABELLED.match(line)
        if found and (field := words.LABELS.get(found[1].lower().replace("(s)", "").strip())):
            value = _tidy(found[2])
            if value and len(value) < 100 and (field != "role" or words.ROLE.search(value)):
                yield field, value


def _listed_roles(lines: list[str]) -> str:
    heads = (_tidy(_ROLE_END.split(_tidy(line))[0]) for line in lines)
    roles = dict.fromkeys(words.LIST_MARK.sub("", head) for head in heads if words.is_title(head))
    return "; ".join(islice(roles, _MOST_ROLES))


def _role_in_prose(text: str) -> str:
    found = words.SEEKING.search(text)
    return found["role"][0].upper() + found["role"][1:] if found else ""
