"""One number, in the styles of the US, Europe or India, with the currency and period beside it."""

import re
from typing import NamedTuple

from aggregator.normalize.currencies import SPELLING, is_currency
from aggregator.normalize.pay.periods import period_at
from sources.posting import Period

_RUPEE_SCALES = {
    **dict.fromkeys(["lpa", "lac", "lacs", "lakh", "lakhs"], 10**5),
    **dict.fromkeys(["cr", "crore", "crores"], 10**7),
}
_SCALES = {
    **dict.fromkeys(["k", "thousand", "tys", "tys.", "mil"], 10**3),
    "万": 10**4,
    "l": 10**5,
    **dict.fromkeys(["m", "mm", "mn", "mio", "mln", "million", "millions", "millionen"], 10**6),
    **dict.fromkeys(["b", "bn", "mrd", "billion", "trillion"], 10**9),  # never pay, so never exact
    **_RUPEE_SCALES,
}
RUPEE_WORDS = frozenset(_RUPEE_SCALES)

_SPACE = r"[^\S\n]"
_NUMBER = re.compile(
    rf"""
    (?! (?<![$€£]) 40[13] [ ]? \(? [kKb]\b )  # a pension plan
    (?P<whole>
        [0-9]{{1,2}} (?:,[0-9]{{2}}){{1,3}} ,[0-9]{{3}}
      | [0-9]{{1,3}} (?P<mark>[.,'’]|{_SPACE}) [0-9]{{3}} (?:(?P=mark)[0-9]{{3}}){{,2}} (?![0-9%])
      | [0-9]{{1,10}}
    )
    (?: [.,](?P<fraction>[0-9]{{1,2}}) | [.,][-–](?![0-9]) )?
    (?! [0-9] | [.,][0-9] | [ ]?% | [ ](?:hours|hrs|days|weeks|months|years)\b )
    """,
    re.VERBOSE,
)
_SCALE = re.compile(rf"{_SPACE}?(tys\.|k(?=eur|usd|chf|pln)|万|[a-z]{{1,9}}+\b)", re.IGNORECASE)
_CURRENCY_BEFORE = re.compile(
    rf"(?:(?<![^\W\d_])({SPELLING})[.:]?{_SPACE}{{,2}})?([$€£¥₹]?){_SPACE}?\Z"
)
_CURRENCY_AFTER = re.compile(
    rf"{_SPACE}{{,2}}+(?:[$€£] ?(?=[A-Z]{{3}}))?(\()?({SPELLING})(?![0-9&])(?(1)\)?)"
)


class Amount(NamedTuple):
    start: int
    end: int
    number: float
    scale: int  # 1000 for "45k"
    currencies: list[str]  # as they are spelled
    period: Period | None


def amount_at(text: str, at: int) -> Amount | None:
    """The amount whose first digit is at `at`."""
    number = _NUMBER.match(text, at)
    if not number:
        return None
    start, currencies = _currencies_before(text, at)
    if start == at and text[at - 1 : at].isalnum() and text[at - 1].isascii():
        return None  # part of a word

    end, scale = number.end(), ""
    if (word := _SCALE.match(text, end)) and word[1].lower() in _SCALES:
        end, scale = word.end(), word[1].lower()
    end = _take_currency(text, end, currencies)
    period, end = period_at(text, end)
    if period:
        end = _take_currency(text, end, currencies)  # "$40/hr CAD"
    if scale in _RUPEE_SCALES:
        currencies.append("inr")
    period = period or ("year" if scale == "lpa" else None)
    return Amount(start, end, _value(number, scale), _SCALES.get(scale, 1), currencies, period)


def _value(number: re.Match[str], scale: str) -> float:
    whole, mark, fraction = number.groups()
    if scale and whole.count(".") == 1 and not fraction:
        return float(whole)  # "1.125M"
    return float(f"{whole.replace(mark or ',', '')}.{fraction or 0}")


def _currencies_before(text: str, at: int) -> tuple[int, list[str]]:
    found = _CURRENCY_BEFORE.search(text, max(0, at - 7), at)
    groups = [group for group in (1, 2) if found and is_currency(found[group] or "")]
    if not found or not groups:
        return at, []
    return found.start(groups[0]), [found[group] for group in groups]


def _take_currency(text: str, at: int, currencies: list[str]) -> int:
    found = _CURRENCY_AFTER.match(text, at)
    if not found or not is_currency(found[2]):
        return at
    currencies.append(found[2])
    return found.end()
