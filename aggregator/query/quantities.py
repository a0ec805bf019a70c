"""The values of `salary:` and `age:`."""

import re
from typing import cast

from aggregator.normalize.currencies import SPELLINGS, SYMBOLS, YEARLY_SIZE, is_currency
from aggregator.query.errors import BadValue, shown
from aggregator.query.tree import DEFAULT_CURRENCY, Age, Comparison, Pay, Query, all_of
from sources.durations import Duration

_COMPARISON = re.compile(r"\s*([<>]=?)?\s*(.*)", re.DOTALL)
_AMOUNT = r"(\d{1,3}(?:,\d{2,3}){0,4},\d{3}|\d{1,12}(?:\.\d{1,2})?)([km]?)"
_CURRENCY = rf"([a-z]{{3}}|[{''.join(SYMBOLS)}])?"
_PAY = re.compile(rf"{_CURRENCY}{_AMOUNT}(?:(?:\.\.|-){_CURRENCY}{_AMOUNT})?{_CURRENCY}")
_SCALES = {"": 1, "k": 1000, "m": 1_000_000}
_MOST_PAY = 10**12 - 1


def is_currency_code(word: str) -> bool:
    """Whether a word that stands apart from an amount is surely its currency."""
    return word.upper() in YEARLY_SIZE.keys() - {"PHP"} and is_currency(word)


def read_pay(value: str) -> Query:
    comparison, rest = _compared(value)
    found = _PAY.fullmatch("".join(rest.lower().split()).removesuffix("+"))
    if not found or (comparison and found[5]):
        hint = "write a year's pay like salary:>=100k, salary:>=60kEUR or salary:80k..120k"
        raise BadValue(f"{shown(value)} is not an amount", hint)
    before, first, first_scale, between, second, second_scale, after = found.groups()
    currency = _currency([name for name in (before, between, after) if name])
    if not second:
        return Pay(comparison or ">=", _amount(first, first_scale), currency)
    high = _amount(second, second_scale)
    low = _amount(first, first_scale or (second_scale if _amount(first, "") < 1000 else ""))
    if low > high:
        raise BadValue(f"the range {shown(value)} runs backwards", "put the lower amount first")
    return all_of(Pay(">=", low, currency), Pay("<=", high, currency))


def read_age(value: str) -> Age:
    comparison, rest = _compared(value)
    try:
        return Age(comparison or "<", round(Duration.parse(rest)))
    except ValueError:
        hint = "write it like age:<12h, age:<7d or age:>2w"
        raise BadValue(f"{shown(value)} is not an age", hint) from None


def _compared(value: str) -> tuple[Comparison | None, str]:
    found = _COMPARISON.match(value)
    assert found  # the pattern takes any text
    return cast(Comparison | None, found[1]), found[2]


def _amount(digits: str, scale: str) -> int:
    amount = round(float(digits.replace(",", "")) * _SCALES[scale])
    if amount > _MOST_PAY:
        raise BadValue("the amount is too large", "the limit is twelve digits")
    return amount


def _currency(names: list[str]) -> str:
    codes = {SPELLINGS.get(name) for name in names}
    if len(codes) > 1:
        raise BadValue("more than one currency", "name one, and join amounts in others with OR")
    code = codes.pop() if codes else DEFAULT_CURRENCY
    if code is None:
        raise BadValue(f"unknown currency {shown(names[0])}", "use an ISO code, like EUR")
    return code
