"""Sums of money in text: one amount, or two that make a range."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from aggregator.normalize.currencies import SPELLING, SPELLINGS, YEARLY_SIZE, clearest
from aggregator.normalize.pay.amounts import Amount, amount_at
from aggregator.normalize.pay.periods import QUALIFIER
from sources.posting import Period

_DIGITS = re.compile(r"[0-9][0-9.,]*+")
_PLUS = re.compile(r"[0-9kK]\+")
_TO = re.compile(
    rf"""
    (?: [ ] (?:{QUALIFIER} | \(?min(?:imum)?\)?) )? \s{{,4}}
    (?: [-‐‑‒–—―−~〜～]{{1,2}}
      | (?:(?:in|for)[ ][a-z -]{{,40}}?[ ])? (?:up[ ])? to
      | bis(?:[ ]zu)? | [àa] | do | tot | hasta | at[ée] | till? | до
      | [,/|-]? [ ]? max(?:imum)? [a-z ]{{,8}} :?
      | (?P<and> and | und | et | y | e | en )
    ) (?: (?<![a-z]) | (?![a-z]) )
    \s{{,4}} (?: (?P<currency>{SPELLING}) [ ]? [$€£¥₹]? \.? [ ]? )? (?=[0-9])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN = re.compile(r"\b(?:between|zwischen|entre|tra|tussen|from|range)\b", re.IGNORECASE)


class Figure(NamedTuple):
    start: int
    end: int
    low: float
    high: float | None  # None unless it is a range
    spelling: str  # of its currency, if one is written
    period: Period | None
    has_plus: bool  # "$90k+ a year"

    @property
    def currency(self) -> str | None:
        return SPELLINGS.get(self.spelling.lower())

    @property
    def is_money(self) -> bool:
        return bool(self.spelling)

    @property
    def yearly_size(self) -> int:
        # Of unknown currencies, "kr" is the commonest and of middling worth.
        return YEARLY_SIZE[self.currency or ("SEK" if self.is_money else "USD")]


def find_figures(text: str, start: int, end: int) -> Iterator[Figure]:
    """The figures whose first digit lies in `text[start:end]`."""
    while digits := _DIGITS.search(text, start, end):
        start = digits.end()
        if first := amount_at(text, digits.start()):
            figure = _figure(text, first)
            start = figure.end
            yield figure


def _figure(text: str, first: Amount) -> Figure:
    last = _other_end(text, first)
    ends = last and _range(first, last)
    if last is None or ends is None:
        last, low, high = first, round(first.number * first.scale, 2), None
    else:
        low, high = ends
    return Figure(
        first.start,
        last.end,
        low,
        high,
        clearest(first.currencies + last.currencies),
        last.period or first.period,
        has_plus=bool(_PLUS.search(text, first.start, last.end)),
    )


def _other_end(text: str, first: Amount) -> Amount | None:
    link = _TO.match(text, first.end)
    if not link or (link["and"] and not _BETWEEN.search(text, first.start - 20, first.start)):
        return None
    last = amount_at(text, link.end())
    if not last or (link["currency"] and last.start == link.end()):
        return None  # the word before it was no currency
    return None if first.period and last.period not in {None, first.period} else last


def _range(first: Amount, last: Amount) -> tuple[float, float] | None:
    """Both ends, where one may leave out the scale of the other."""
    low, high = first.number * first.scale, last.number * last.scale
    if first.scale == 1 and first.number <= last.number:
        if last.scale > 1:
            low *= last.scale  # "45-60k"
        elif low < 1000 and low * 1000 <= high <= low * 3000:
            low *= 1000  # "$120-150,000"
    elif last.scale == 1 and first.number <= last.number < 1000:
        high *= first.scale  # "45k-60"
    return (round(low, 2), round(high, 2)) if low <= high else None
