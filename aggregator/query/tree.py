"""A parsed query. `str()` of any node is canonical text that parses back to the same node."""

import math
from typing import Literal

from msgspec import Struct

from aggregator.query.words import words
from sources.durations import DAY, HOUR, MINUTE

Comparison = Literal["<", "<=", ">", ">="]
DEFAULT_CURRENCY = "USD"
_UNBOUNDED = 2**62


class Phrase(Struct, frozen=True):
    """One word, or several in a row, in one of `searchable.TEXT_FIELDS` or (None) in any."""

    field: str | None
    words: tuple[str, ...]

    def __str__(self) -> str:
        text = "".join(self.words)  # right for one word, and for scripts without spaces
        if tuple(words(text)) != self.words:
            text = f'"{" ".join(self.words)}"'
        return f"{self.field}:{text}" if self.field else text


class Prefix(Struct, frozen=True):
    """Any word that begins with `start`, in the same fields as a phrase."""

    field: str | None
    start: str

    def __str__(self) -> str:
        return f"{self.field}:{self.start}*" if self.field else f"{self.start}*"


class Exact(Struct, frozen=True):
    """`field:value`, which holds if any of `terms` is among `searchable.terms(job)`."""

    field: str
    value: str
    terms: frozenset[str]

    def __str__(self) -> str:
        value = f'"{self.value}"' if " " in self.value else self.value
        return f"company:={value}" if self.field == "company" else f"{self.field}:{value}"


class Pay(Struct, frozen=True):
    """A year's pay. A range matches if any part of it does."""

    comparison: Comparison
    amount: int
    currency: str

    @property
    def end(self) -> Literal["low", "high"]:
        """The end of `searchable.yearly_pay(job)` that must lie within `bounds`."""
        return "low" if "<" in self.comparison else "high"

    @property
    def bounds(self) -> tuple[int, int]:
        return _inclusive(self.comparison, self.amount)

    def __str__(self) -> str:
        round_thousands = self.amount and self.amount % 1000 == 0
        amount = f"{self.amount // 1000}k" if round_thousands else self.amount
        currency = "" if self.currency == DEFAULT_CURRENCY else self.currency
        return f"salary:{self.comparison}{amount}{currency}"


class Age(Struct, frozen=True):
    comparison: Comparison
    seconds: int

    def bounds(self, now: float) -> tuple[int, int]:
        """The earliest and the latest `created_at` that match."""
        youngest, oldest = _inclusive(self.comparison, self.seconds)
        return math.floor(now) - oldest, math.floor(now) - youngest

    def __str__(self) -> str:
        units = (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1))
        unit, size = next(pair for pair in units if self.seconds % pair[1] == 0)
        return f"age:{self.comparison}{self.seconds // size}{unit}"


class Not(Struct, frozen=True):
    part: "Query"

    def __str__(self) -> str:
        return f"-({self.part})" if isinstance(self.part, And | Or) else f"-{self.part}"


class And(Struct, frozen=True):
    """With no parts, this is the empty query, which matches every job."""

    parts: "tuple[Query, ...]"

    def __str__(self) -> str:
        return " ".join(f"({part})" if isinstance(part, Or) else str(part) for part in self.parts)


class Or(Struct, frozen=True):
    parts: "tuple[Query, ...]"

    def __str__(self) -> str:
        return " OR ".join(map(str, self.parts))


Query = Phrase | Prefix | Exact | Pay | Age | Not | And | Or
EVERYTHING = And(())


def all_of(*queries: Query) -> Query:
    return _joined(And, queries)


def any_of(*queries: Query) -> Query:
    return EVERYTHING if EVERYTHING in queries else _joined(Or, queries)


def negated(query: Query) -> Query:
    return query.part if isinstance(query, Not) else Not(query)


def _joined(kind: type[And] | type[Or], queries: tuple[Query, ...]) -> Query:
    """Flat and without repeats, so that equal meanings tend to have equal text."""
    nested = (query.parts if isinstance(query, kind) else (query,) for query in queries)
    parts = tuple(dict.fromkeys(part for group in nested for part in group))
    return parts[0] if len(parts) == 1 else kind(parts)


def _inclusive(comparison: Comparison, number: int) -> tuple[int, int]:
    strict = "=" not in comparison
    return (-_UNBOUNDED, number - strict) if "<" in comparison else (number + strict, _UNBOUNDED)
