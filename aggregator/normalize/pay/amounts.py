"""One number, in the styles of the US, Europe or India, with the currency and period beside it."""

import re
from functools import lru_cache
from typing import NamedTuple

from aggregator.normalize.currencies import SHARED, SPELLING, is_currency
from aggregator.normalize.pay.periods import period_at
from sources.posting import Period

_RUPEE_SCALES = {
    **dict.fromkeys(["lpa", "lac", "lacs", "lakh", "lakhs"], 10**5),
    **dict.fromkeys(["cr", "crore", "crores"], 10**7),
}
_SCALES = {
    **dict.fromkeys(["k", "t", "thousand", "tys", "tys.", "mil", "тыс", "тыс."], 10**3),
    **dict.fromkeys(["万", "만"], 10**4),
    "l": 10**5,
    **dict.fromkeys(["m", "mm", "mn", "mio", "mln", "million", "millions", "millionen"], 10**6),
    **dict.fromkeys(["millones", "milhões", "juta", "jt", "triệu"], 10**6),
    **dict.fromkeys(["b", "bn", "mrd", "billion", "trillion"], 10**9),  # never pay, so never exact
    **_RUPEE_SCALES,
}
RUPEE_WORDS = frozenset(_RUPEE_SCALES)

_SPACE = r"[^\S\n]"
_NUMBER = re.compile(
    rf"""
    (?! (?<![$€£]) 40[13] [ ]? \(? [kKb]\b )  # a pension plan
    (?! (?<=S/) 4 (?![.,]?[0-9]) )  # SAP's product, not Peruvian soles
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
_SCALE = re.compile(
    rf"{_SPACE}?(tys\.|тыс\.|k(?=eur|usd|chf|pln)|t(?=eur\b|€)|[万만]|[^\W\d_]{{2,9}}+\b|[kmlb]\b)",
    re.IGNORECASE,
)
_CURRENCY_BEFORE = re.compile(
    rf"(?:(?<![^\W\d_])({SPELLING})[.:]?{_SPACE}{{,2}})?([$€£¥₹]?){_SPACE}?\Z"
)
_CURRENCY_AFTER = re.compile(
    rf"{_SPACE}{{,2}}+(\()?({SPELLING})(?![0-9&])(?(1)\)?)"
    r"(?:(?<=[a-zа-я])\.(?=/| [a-zа-я]))?"  # the dot of "kr. pr. time"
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
    length, spellings = _currencies_ending(text[max(0, at - 8) : at])
    start, currencies = at - length, list(spellings)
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


@lru_cache(maxsize=1024)  # the few characters before a number are much the same everywhere
def _currencies_ending(lead: str) -> tuple[int, tuple[str, ...]]:
    """How many characters they take up, and their spellings."""
    found = _CURRENCY_BEFORE.search(lead, len(lead) - 7)
    groups = [group for group in (1, 2) if found and is_currency(found[group] or "")]
    if not found or not groups:
        return 0, ()
    return len(lead) - found.start(groups[0]), tuple(found[group] for group in groups)


def _take_currency(text: str, at: int, currencies: list[str]) -> int:
    for _ in range(2):  # "80 000 $ CAD"
        found = _CURRENCY_AFTER.match(text, at)
        if not found or not is_currency(found[2]) or found[2] == "N":  # naira only in front
            break
        currencies.append(found[2])
        at = found.end()
        if found[2].lower() not in SHARED:
            break
    return at
