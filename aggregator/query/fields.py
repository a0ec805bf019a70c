"""What each field's value means."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from aggregator.normalize.geography import WORLDWIDE, countries_named, region_named, regions_holding
from aggregator.normalize.tags_file import built_in_tags
from aggregator.query.errors import BadValue, shown
from aggregator.query.quantities import read_age, read_pay
from aggregator.query.searchable import UNKNOWN, company_words, tag_key
from aggregator.query.tree import EVERYTHING, Exact, Phrase, Prefix, Query, all_of, any_of
from aggregator.query.words import words

EXAMPLES = {
    "title": "title:engineer",
    "company": "company:acme",
    "location": "location:berlin",
    "description": "description:visa",
    "source": "source:acme",
    "tag": "tag:rust",
    "country": "country:PL",
    "from": "from:PL",
    "is": "is:remote",
    "salary": "salary:>=100k",
    "age": "age:<7d",
}
_WORKPLACES = ("remote", "hybrid", "onsite", UNKNOWN)


def read_term(field: str | None, value: str, *, quoted: bool) -> Query:
    if field == "salary":
        stated = value.lower()
        return _exactly(field, stated) if stated in ("any", UNKNOWN) else read_pay(value)
    if field == "age":
        return read_age(value)
    if field == "company=":
        name = company_words(value)
        return _exactly("company", name) if name else EVERYTHING
    if field in _EXACT:
        if value.endswith("*"):
            raise BadValue(f"{field}: takes no wildcard", f"write it whole, like {EXAMPLES[field]}")
        choices = [value] if quoted else value.replace("|", ",").strip(",").split(",")
        return any_of(*map(_EXACT[field], choices))
    if not quoted:
        _refuse_foreign_syntax(value)
    found = tuple(words(value))
    if found and not quoted and value.endswith("*"):
        return all_of(_phrase(field, found[:-1]), Prefix(field, found[-1]))
    return _phrase(field, found)


def term_text(term: str) -> str:
    """The query that finds exactly the jobs with one of `searchable.terms`."""
    field, _, value = term.partition(":")
    return str(_exactly(field, value))


def suggestion(typed: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches  # only a mistake pays for loading it

    close = get_close_matches(typed, choices, n=1)
    return f'did you mean "{close[0]}"?' if close else None


def _refuse_foreign_syntax(word: str) -> None:
    """Ignoring these as punctuation would quietly search for something else."""
    if "|" in word:
        raise BadValue('"|" is not an operator', "write OR")
    if slip := re.match(r"(salary|age)[<>=]", word.lower()):
        raise BadValue("a colon is missing", f"write it like {EXAMPLES[slip[1]]}")
    if word.startswith("!") and word[1:2].isalnum():
        raise BadValue('"!" is not an operator', "leave a word out with a minus, like -senior")


def _phrase(field: str | None, found: tuple[str, ...]) -> Query:
    return Phrase(field, found) if found else EVERYTHING


def _exactly(field: str, value: str) -> Exact:
    return Exact(field, value, frozenset([f"{field}:{value}"]))


def _source(name: str) -> Exact:
    if not name or not all(char.isascii() and (char.isalnum() or char in "._-") for char in name):
        raise BadValue(f"{shown(name)} is not a source's name", "write it like source:acme")
    return _exactly("source", name.lower())


def _tag(tag: str) -> Exact:
    if not (key := tag_key(tag)):
        raise BadValue(f"{shown(tag)} is not a tag", "write it like tag:rust")
    # The key itself stays, in case the operator has made it a tag.
    return Exact(
        "tag", key, frozenset(f"tag:{name}" for name in (key, _tags_spelled().get(key, key)))
    )


@cache
def _tags_spelled() -> dict[str, str]:
    """The built-in tag for each spelling: "go" for "golang". A tag's name means only that tag."""
    file = built_in_tags()
    tags = file.levels | file.employment | file.skills
    spelled = {tag_key(text): tag_key(tag) for tag, texts in tags.items() for text in texts}
    return spelled | {key: key for key in map(tag_key, tags)}


def _workplace(value: str) -> Exact:
    workplace = "".join(words(value))
    if workplace not in _WORKPLACES:
        hint = suggestion(workplace, _WORKPLACES) or "use is:remote, is:hybrid or is:onsite"
        if tag := _tags_spelled().get(tag_key(value)):
            hint = f"write tag:{tag}"
        raise BadValue(f"unknown workplace {shown(value)}", hint)
    return _exactly("is", workplace)


def _place(field: str, name: str) -> Exact:
    """`country:` takes the regions inside a place; `from:` takes all that reach into it."""
    spelling = " ".join(words(name))
    if spelling == UNKNOWN:
        return _exactly(field, UNKNOWN)
    region = WORLDWIDE if spelling == "anywhere" else region_named(name)
    if region == WORLDWIDE:
        return Exact(field, WORLDWIDE, frozenset([f"from:{WORLDWIDE}"]))
    codes = countries_named(name)
    if not codes:
        hint = 'use a code, name or region, like PL, "new zealand" or europe; for a city, location:'
        raise BadValue(f"unknown country or region {shown(name)}", hint)
    value = min(codes) if len(codes) == 1 else region or spelling
    return Exact(field, value, _place_terms(field, codes))


@cache  # there are only so many countries and regions
def _place_terms(field: str, codes: frozenset[str]) -> frozenset[str]:
    regions = {region for code in codes for region in regions_holding(code)}
    if field == "from":
        open_to = regions | codes
    else:
        open_to = {region for region in regions if codes >= (countries_named(region) or codes)}
    return frozenset([f"country:{code}" for code in codes] + [f"from:{area}" for area in open_to])


_EXACT: dict[str, Callable[[str], Exact]] = {
    "source": _source,
    "tag": _tag,
    "is": _workplace,
    "country": lambda name: _place("country", name),
    "from": lambda name: _place("from", name),
}
