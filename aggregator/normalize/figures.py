"""Sums of money in text: one amount or a range, with the currency and period written beside it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, cast

from aggregator.normalize.currencies import CAPITALS_ONLY, SPELLINGS, YEARLY_SIZE
from sources.posting import Period


class Figure(NamedTuple):
    start: int
    end: int
    low: float
    high: float | None  # None unless it is a range
    currency: str | None
    period: Period | None
    is_money: bool  # some currency is written, known or not
    has_plus: bool  # "$90k+ a year"

    @property
    def yearly_size(self) -> int:
        return YEARLY_SIZE[self.currency or ("SEK" if self.is_money else "USD")]  # "kr" is unknown


_UNITS: dict[Period, str] = {
    "year": r"year|yr|y|annum|ann[ée]e|anno|an|a[ñn]o|jahr|jaar|rok|[åa]r",
    "month": r"month|mth|mon?|m|monat|mois|m[eê]s|mese|maand|miesi[ąa]c|mies|m-?c|m[åa]n(?:ad|ed)?",
    "week": r"week|wk|woche|semaine|semana|tydzie[ńn]",
    "day": r"day|d|diem|tag|jour|j|d[ií]a|giorno|dag|dzie[ńn]|md",
    "hour": r"hour|hr|h|stunde|std|heure|hora|ora|uur|godz(?:in[aęe])?|time?|timme",
}
_ADVERBS: dict[Period, str] = {
    "year": r"annual(?:ly|i[sz]ed)?|yearly|p\.?a|j[äa]hrlich|(?:brutto)?jahres\w+|annuel\w*"
    r"|anual\w*|annu[io]|roczn\w+|ctc|ral",
    "month": r"monthly|p\.?c?m|monatlich\w*|(?:brutto)?monats\w+|mtl|mensuel\w*|mensual\w*"
    r"|mensa(?:l|is)|mensil[ei]|miesi[ęe]czn\w+",
    "week": r"(?<!bi-)weekly|p\.?w|w[öo]chentlich|semanal\w*",
    "day": r"daily|day rate|p\.?d|tagessatz|tjm|journalier|diarios?|dzienn\w+",
    "hour": r"hourly|p\.?h|stunden(?:lohn|satz)|horaire|godzinow\w+",
}
_PER = r"(?:p?/\s?|per[ -]?|(?:an?|each|pro|im|je|par|por|al|ao|die|la|na|za|i) |(?:de l|all)['’])"
_TAX = r"(?:gross|net|base|salary|ote|brutt?[oi]?s?|nett?[oi]?s?|lordi|\+ ?vat|\(\+ ?vat\))"
_SCALES = {
    "k": 1e3, "tys": 1e3, "mil": 1e3, "thousand": 1e3, "万": 1e4, "l": 1e5, "lpa": 1e5, "lac": 1e5,
    "lacs": 1e5, "lakh": 1e5, "lakhs": 1e5, "m": 1e6, "mm": 1e6, "mn": 1e6, "mio": 1e6, "mln": 1e6,
    "million": 1e6, "millions": 1e6, "millionen": 1e6, "millones": 1e6, "cr": 1e7, "crore": 1e7,
    "crores": 1e7, "b": 1e9, "bn": 1e9, "billion": 1e9, "mrd": 1e9, "trillion": 1e12,
}  # fmt: skip
_INDIAN = {"lpa", "lac", "lacs", "lakh", "lakhs", "cr", "crore", "crores"}


def _any_of(spellings: set[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=lambda word: (-len(word), word))))


_CAPITALS = _any_of({code.upper() for code in CAPITALS_ONLY}) + "(?![&-])"  # "R" comes last
_CURRENCY = rf"(?:{_any_of(set(SPELLINGS) - CAPITALS_ONLY)}|(?-i:{_CAPITALS}))"
_NOT_A_LETTER = r"(?![^\W\d_])"
_PERIOD = "|".join(
    rf"(?P<{period}>{_PER}(?:{units})|{_ADVERBS[period]}{'|hr' * (period == 'hour')})"
    for period, units in _UNITS.items()
)
_DIGIT = re.compile(r"[0-9]")
_DIGITS = re.compile(r"[0-9.,]*+")
_AMOUNT = re.compile(
    rf"""
    (?!40[13][ ]?\(?[kb]\b)
    (?P<whole> [0-9]{{1,2}}(?:,[0-9]{{2}}){{1,3}},[0-9]{{3}}
      | [0-9]{{1,3}}(?P<mark>[.,'’ \xa0\u2009\u202f])[0-9]{{3}}(?:(?P=mark)[0-9]{{3}}){{,2}}(?![0-9%])
      | [0-9]{{1,10}} )
    (?:[.,](?P<fraction>[0-9]{{1,2}})|[.,][-–](?![0-9]))? (?![0-9]|[.,][0-9]|[ ]?%)
    (?:[^\S\n]?(?P<scale>{_any_of(set(_SCALES))})(?:{_NOT_A_LETTER}|(?=eur|usd|chf|pln|円))(?:(?<=tys)\.)?)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CURRENCY_BEFORE = re.compile(
    rf"(?<![^\W\d_])({_CURRENCY})(?:[ ]?([$€£¥₹]))?\.?[^\S\n]{{,2}}\Z|([$€£¥₹])[ ]?\Z",
    re.IGNORECASE,
)
_CURRENCY_AFTER = re.compile(
    rf"[^\S\n]{{,2}}(?:[$€£][ ]?(?=[A-Z]{{3}}))?\(?({_CURRENCY}){_NOT_A_LETTER}(?![0-9])\)?",
    re.IGNORECASE,
)
_PERIOD_AFTER = re.compile(
    rf"[*+]?(?:[ ]?{_TAX}\b){{,2}}[ (/]{{,3}}?(?:{_PERIOD}){_NOT_A_LETTER}", re.IGNORECASE
)
_PERIOD_WORD = re.compile(
    "|".join(
        rf"\b(?P<{period}>(?:per|pro|par|por)[ -](?:{units})|{_ADVERBS[period]})\b"
        for period, units in _UNITS.items()
    ),
    re.IGNORECASE,
)
_TO = re.compile(
    rf"""(?:[ ](?:{_TAX}|\(?min(?:imum)?\)?))? \s{{,4}}
    (?: [-‐‑‒–—―−~〜～]{{1,2}} | (?:(?:in|for)[ ][a-z -]{{,40}}?[ ])?(?:up[ ])?to | bis(?:[ ]zu)? | [àa] | do | tot
      | hasta | at[ée] | till? | [,/|-]?[ ]?max(?:imum)?[a-z ]{{,8}}:? | (?P<and>and|und|et|y|e|en) )
    \s{{,4}} (?:(?P<currency>{_CURRENCY})[ ]?[$€£¥₹]?\.?[ ]?)? (?=[0-9])""",
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN = re.compile(r"\b(?:between|zwischen|entre|tra|tussen|from|range)\b", re.IGNORECASE)


class _Amount(NamedTuple):
    number: float
    scale: str
    currencies: list[str]
    period: Period | None
    end: int


def find_figures(text: str, start: int, end: int) -> Iterator[Figure]:
    """The figures whose first digit lies in `text[start:end]`."""
    while digit := _DIGIT.search(text, start, end):
        if figure := _figure(text, digit.start()):
            start = figure.end
            yield figure
        else:
            start = cast(re.Match[str], _DIGITS.match(text, digit.start())).end()


@lru_cache(maxsize=1024)
def period_named(text: str) -> Period | None:
    """The last period that words such as "hourly" or "per month" name in `text`."""
    periods = [found.lastgroup for found in _PERIOD_WORD.finditer(text)]
    return cast(Period, periods[-1]) if periods else None


def _figure(text: str, start: int) -> Figure | None:
    first = last = _amount(text, start)
    if first is None or last is None:
        return None
    written = []
    if before := _currency_before(text[max(0, start - 9) : start]):
        start -= len(before[0])
        written += before.groups()
    elif text[start - 1 : start].isalnum() and text[start - 1].isascii():
        return None
    written += first.currencies

    link = _TO.match(text, first.end)
    if link and (not link["and"] or _BETWEEN.search(text, max(0, start - 20), start)):
        second = _amount(text, link.end())
        if (
            second
            and _values(first, second)
            and first.period in {None, second.period or first.period}
        ):
            last = second
            written += [link["currency"], *second.currencies]
    low, high = _values(first, last) or (0, 0)

    spellings = [spelling.lower() for spelling in written if spelling]
    if last.scale in _INDIAN:
        spellings.append("inr")
    # A bare "$" or "¥" gives way to a code: "$90,000 CAD".
    spellings.sort(key=lambda spelling: spelling in {"$", "¥", "kr"})
    currency = SPELLINGS.get(spellings[0]) if spellings else None
    period = last.period or first.period or ("year" if last.scale == "lpa" else None)
    return Figure(
        start,
        last.end,
        low,
        None if last is first else high,
        currency,
        period,
        is_money=bool(spellings),
        has_plus=bool(re.search(r"[0-9k]\+", text[start : last.end], re.IGNORECASE)),
    )


@lru_cache(maxsize=1024)
def _currency_before(before: str) -> re.Match[str] | None:
    return _CURRENCY_BEFORE.search(before, max(0, len(before) - 8))


def _amount(text: str, start: int) -> _Amount | None:
    found = _AMOUNT.match(text, start)
    if not found:
        return None
    whole, scale = found["whole"], (found["scale"] or "").lower()
    if scale and found["mark"] == "." and whole.count(".") == 1 and not found["fraction"]:
        number = float(whole)  # "1.125M"
    else:
        number = float(f"{''.join(filter(str.isdigit, whole))}.{found['fraction'] or 0}")

    currencies, period, end = [], None, found.end()
    if after := _CURRENCY_AFTER.match(text, end):
        currencies.append(after[1])
        end = after.end()
    if per := _PERIOD_AFTER.match(text, end):
        period, end = cast(Period, per.lastgroup), per.end()
        if after := _CURRENCY_AFTER.match(text, end):  # "$40/hr CAD"
            currencies.append(after[1])
            end = after.end()
    return _Amount(number, scale, currencies, period, end)


def _values(first: _Amount, last: _Amount) -> tuple[float, float] | None:
    """Both ends of a range, which may share a scale ("45-60k"); None if they make no range."""
    low, high = (amount.number * _SCALES.get(amount.scale, 1) for amount in (first, last))
    if not first.scale and first.number <= last.number:
        if last.scale:
            low *= _SCALES.get(last.scale, 1)
        elif low < 1000 and low * 1000 <= high <= low * 3000:  # "$120-150,000"
            low *= 1000
    elif not last.scale and first.number <= last.number < 1000:
        high *= _SCALES.get(first.scale, 1)
    elif not first.scale and first.number < 1000 and _SCALES.get(last.scale) == 1e6:
        low *= 1000  # "800-1.2M"
    return (round(low, 2), round(high, 2)) if low <= high else None
