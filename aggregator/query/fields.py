"""What each field's value means."""

from collections.abc import Callable, Iterable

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
_WORLDWIDE = "worldwide"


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
        choices = [value] if quoted else value.strip(",").split(",")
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
    if word in ("|", "||"):
        raise BadValue(f"{shown(word)} is not an operator", "write OR")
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
    return _exactly("tag", key)


def _workplace(value: str) -> Exact:
    workplace = "".join(words(value))
    if workplace not in _WORKPLACES:
        hint = suggestion(workplace, _WORKPLACES) or "use is:remote, is:hybrid or is:onsite"
        raise BadValue(f"unknown workplace {shown(value)}", hint)
    return _exactly("is", workplace)


def _place(field: str, name: str) -> Exact:
    """`country:` takes the regions inside a place; `from:` takes all that reach into it."""
    spelling = " ".join(words(name))
    if spelling == UNKNOWN:
        return _exactly(field, UNKNOWN)
    if spelling in (_WORLDWIDE, "anywhere"):
        return Exact(field, _WORLDWIDE, frozenset([f"from:{_WORLDWIDE}"]))
    from aggregator.normalize import geography  # only a query about places pays for the table

    codes = geography.countries_named(name) or geography.countries_named(spelling)
    if not codes:
        hint = "use a code, a name or a region, like PL, poland or europe; for a city, location:"
        raise BadValue(f"unknown country or region {shown(name)}", hint)
    regions = {region for code in codes for region in geography.regions_holding(code)}
    if field == "from":
        open_to = {*codes, *regions, _WORLDWIDE}
    else:
        open_to = {
            r for r in regions - {_WORLDWIDE} if codes >= (geography.countries_named(r) or codes)
        }
    terms = [f"country:{code}" for code in codes] + [f"from:{place}" for place in open_to]
    value = min(codes) if len(codes) == 1 else geography.region_named(name) or spelling
    return Exact(field, value, frozenset(terms))


_EXACT: dict[str, Callable[[str], Exact]] = {
    "source": _source,
    "tag": _tag,
    "is": _workplace,
    "country": lambda name: _place("country", name),
    "from": lambda name: _place("from", name),
}
