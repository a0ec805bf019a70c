"""Finds the names and codes of places in a location, without yet choosing what they mean."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from aggregator.normalize.gazetteer import (
    Meaning,
    meanings_of_code,
    meanings_of_name,
    opens_a_name,
)
from aggregator.normalize.names import word_key
from aggregator.normalize.workplace import STAND_IN

# What parts a word from the one before: little, a comma or the like, or the end of an address.
Gap = Literal["space", "comma", "break"]
Role = Literal["place", "excluded", "hours"]

_WORD = re.compile(r"([\W_]*+)([^\W_]*+)")
_BREAK = re.compile(r"[;|/•·+\n]")
_JOINERS = frozenset({"or", "and", "oder", "und", "ou", "et", "y", "lub", "l"})
_PREPOSITIONS = frozenset({"in", "on", "at", "to", "of", "de", "en", "im", "by", "no", "is", "as"})
_EXCLUDING = frozenset({"non", "not", "except", "excluding", "excl", "outside", "ex", "ausser"})
_HOURS = frozenset({"time", "timezone", "timezones", "tz", "hours"})
_ZONES = _HOURS | {"est", "edt", "cst", "cdt", "mst", "pst", "pdt", "cet", "cest", "gmt", "utc"}
# Words that stand around the name of a place. Some are also towns, but never meant as one.
_AROUND = """
    the a an all any only based near from within around greater metro metropolitan area region
    city county district downtown central centre center north south east west northern southern
    eastern western northeast northwest southeast southwest mid pacific atlantic mountain coast
    office offices hq headquarters campus hub site plant store branch field home work job jobs
    location locations multiple various several select other others more flexible optional
    preferred relocation travel fully full part first friendly nationwide national country
    countries state states zone zones day days week opening option available possible street road
    avenue ave university college enterprise store mobile standort raum umgebung eet bst ist tbd
    america lab labs factory facility warehouse studio hospital airport corporate main head
    regional kanton canton
"""
_FILLER = {*_AROUND.split(), *_PREPOSITIONS, *_EXCLUDING, *_ZONES, STAND_IN}
# What is named after a place and lies elsewhere: "Denmark Hill", "Lincoln Elementary".
_NAMESAKES = frozenset(
    "street road rd avenue ave boulevard blvd lane drive square hill creek lake "
    "elementary middle".split()
)
_DEDICATED = frozenset({"hospital", "hospice", "school", "church", "medical"})  # to a saint


class _Word(NamedTuple):
    text: str
    key: str
    gap: Gap


@dataclass(slots=True)
class Mention:
    meanings: list[Meaning]
    gap: Gap  # from the mention before
    is_code: bool
    role: Role
    among_strangers: bool = False  # beside words that are no place, as in "Mission Control"
    lends_its_name: bool = False  # as in "Oxford Street"


def find_mentions(text: str) -> list[Mention]:
    """The mentions in `text`, which has been through `unaccented`."""
    words = [
        _Word(word, word_key(word), _gap(before))
        for before, word in _WORD.findall(text.replace("&", " and "))
        if word
    ]
    mentions: list[Mention] = []
    gap: Gap = "break"
    excluding = False
    at = address_start = 0
    while at < len(words):
        word = words[at]
        if word.gap == "break":
            address_start = len(mentions)
        if word.gap != "space" and gap != "break":
            gap = word.gap
        meanings, end = _longest_name(words, at)
        codes = _codes(words, at, follows_a_place=bool(mentions)) if end == at + 1 else []
        if meanings or codes:
            in_hours = any(after.key in _HOURS for after in _next_in_phrase(words, end, 2))
            role: Role = "excluded" if excluding else "hours" if in_hours else "place"
            strangers = _among_strangers(words, at, end, is_code=bool(codes))
            lends = not codes and _lends_its_name(words, at, end)
            if word.text == "CA" and _is_california(words, at, mentions[address_start:]):
                codes = [code for code in codes if code.kind == "state"]
            mentions.append(Mention(meanings + codes, gap, bool(codes), role, strangers, lends))
            gap = "space"
            excluding = excluding and words[at - 1].key != "non"
        elif word.key in _JOINERS:
            gap = "break"
        elif word.key in _EXCLUDING:
            excluding = True
        elif word.key not in _FILLER:
            excluding = False
        at = end
    return mentions


def _gap(between: str) -> Gap:
    if between in {" ", ". "}:
        return "space"
    return "break" if _BREAK.search(between) else "comma"


def _next_in_phrase(words: list[_Word], at: int, count: int) -> list[_Word]:
    following = words[at : at + count]
    ends = [index for index, word in enumerate(following) if word.gap != "space"]
    return following[: ends[0]] if ends else following


def _longest_name(words: list[_Word], start: int) -> tuple[list[Meaning], int]:
    key, end = words[start].key, start + 1
    longest = ([] if key in _FILLER else meanings_of_name(key), end)
    while end < len(words) and words[end].gap != "break" and opens_a_name(key):
        key, end = f"{key} {words[end].key}", end + 1
        if meanings := meanings_of_name(key):
            longest = (meanings, end)
    return longest


def _codes(words: list[_Word], at: int, *, follows_a_place: bool) -> list[Meaning]:
    word = words[at]
    following = [after.key for after in _next_in_phrase(words, at + 1, 1) if after.key.isalpha()]
    after_comma = at > 0 and word.gap == "comma"
    if word.key in _JOINERS:  # "NYC OR SF", but "Portland, OR or Salem"
        is_word = bool(following) and not (after_comma and following[0] in _JOINERS)
    elif word.key in _PREPOSITIONS:  # "REMOTE IN SPAIN", but "DE Remote"
        is_word = bool(following) and following[0] not in {STAND_IN, "only", *_JOINERS}
    elif word.key in {"pt", "ct", "mt"}:  # "EST or PT"
        is_word = any(other.key in {*_ZONES, "et"} for other in words[max(0, at - 2) : at + 3])
    else:
        is_word = word.key in _FILLER
    ends_an_address = follows_a_place and after_comma and not following and len(word.text) == 2
    if is_word or not (word.text.isupper() or ends_an_address):
        return []
    return meanings_of_code(word.text.upper())


def _is_california(words: list[_Word], at: int, earlier: list[Mention]) -> bool:
    """After a name that is not Canada's: an unknown town there would come with its province."""
    name = words[at - 1 - (at > 1 and words[at - 1].gap == "space") : at]
    meanings = [m for mention in earlier if not mention.lends_its_name for m in mention.meanings]
    last = earlier[-1].meanings if earlier and not earlier[-1].lends_its_name else []
    return (
        words[at].gap == "comma"
        and any(word.text.istitle() and word.key not in _FILLER for word in name)
        and not any(m.country == "CA" for m in meanings)
        and not any(m.kind in {"country", "region"} for m in last)
    )


def _lends_its_name(words: list[_Word], start: int, end: int) -> bool:
    return any(
        after.key in _NAMESAKES or (after.key in _DEDICATED and words[start].key == "saint")
        for after in _next_in_phrase(words, end, 1)
        if not meanings_of_name(" ".join(word.key for word in words[end : end + 2]))  # Middle East
    )


def _among_strangers(words: list[_Word], start: int, end: int, *, is_code: bool) -> bool:
    beside = _next_in_phrase(words, end, 1)
    if start and words[start].gap == "space" and not is_code:  # "Smallville KS"
        beside.append(words[start - 1])
    return any(
        word.key not in _FILLER
        and word.key not in _JOINERS
        and word.key.isalpha()
        and not (word.text.isupper() and meanings_of_code(word.text))
        and all(meaning.kind == "city" for meaning in meanings_of_name(word.key))
        for word in beside
    )
