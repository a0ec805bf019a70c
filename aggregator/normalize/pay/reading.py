"""What a job pays: from structured fields, else the salary text, the title or the description."""

import re
from collections.abc import Iterator
from math import inf

from aggregator.normalize.currencies import DOUBTFUL, SPELLINGS, SYMBOLS, YEARLY_SIZE
from aggregator.normalize.pay.amounts import RUPEE_WORDS
from aggregator.normalize.pay.choice import choose_salary
from aggregator.normalize.pay.figures import Figure, find_figures
from aggregator.normalize.prose import Prose, occurrences
from sources.posting import Posting, Salary

MAX_SALARY_TEXT = 1000
MAX_SIGNS = 60  # of money in one description that are looked at
_REACH = 28  # from a sign of money to the first digit of its figure

# The signs of money. Only the text around them is parsed.
MONEY_WORDS = frozenset(
    word.encode()
    for word in {*SPELLINGS, *RUPEE_WORDS, "keur", "teur", "ctc", "salary"} - {"r", "n", "try"}
    if word.isascii() and word.isalpha()
)
# These are mostly other words, so they are signs only beside a digit.
_WEAK_WORDS = frozenset(word.lower().encode() for word in DOUBTFUL)
_BESIDE_A_DIGIT = re.compile(r"(?<=[0-9])|(?<=[0-9]\s)|[A-Za-z]+\.?\s?[0-9]")
_SYMBOLS = [*SYMBOLS, "zł", "Kč", "руб", "грн", "лв", "VNĐ", "บาท", "S/"]
_ASCII_SYMBOLS = list(filter(str.isascii, _SYMBOLS))


def read_pay(posting: Posting, description: Prose) -> Salary | None:
    salary = (
        (posting.salary and _checked(posting.salary))
        or (posting.salary_text and _in_field(posting.salary_text))
        or _in_advert(posting.title, description)
    )
    return salary and Salary(_tidy(salary.min), _tidy(salary.max), salary.currency, salary.period)


def _checked(salary: Salary) -> Salary | None:
    """Services send 0 for unknown, ends in the wrong order, and no period."""
    low, high = (end if end and 0 < end < 1e12 else None for end in (salary.min, salary.max))
    if low and high and low > high:
        low, high = high, low
    if not (amount := low or high):
        return None
    code = (salary.currency or "").strip()
    is_iso = re.fullmatch("[A-Za-z]{3}", code)
    currency = SPELLINGS.get(code.lower(), code.upper() if is_iso else None)
    is_yearly = amount >= YEARLY_SIZE.get(currency or "USD", inf)
    return Salary(low, high, currency, salary.period or ("year" if is_yearly else None))


def _tidy(amount: float | None) -> float | None:
    """So that JSON has 45000, not 45000.0."""
    return int(amount) if amount and amount == int(amount) else amount


def _in_field(text: str) -> Salary | None:
    text = " ".join(text[:MAX_SALARY_TEXT].split())
    return choose_salary(text, find_figures(text, 0, len(text)), "field")


def _in_advert(title: str, description: Prose) -> Salary | None:
    """The title's, unless it only quotes one end of the description's range."""
    figures = [figure for figure in find_figures(title, 0, MAX_SALARY_TEXT) if figure.is_money]
    brief = choose_salary(title, figures, "title") if figures else None
    full = choose_salary(description.text, _figures_in(description), "description")
    if brief and full and full.min and full.max:
        ends = {brief.min, brief.max} - {None}
        return full if ends < {full.min, full.max} else brief
    return brief or full


def _figures_in(description: Prose) -> Iterator[Figure]:
    text, done = description.text, 0
    for sign in _signs_of_money(description):
        start = max(done, sign - _REACH)
        while start > max(done, sign - 2 * _REACH) and text[start - 1] in "0123456789.,":
            start -= 1  # not from the middle of a number
        for figure in find_figures(text, start, sign + _REACH):
            done = figure.end
            yield figure


def _signs_of_money(description: Prose) -> list[int]:
    text = description.text
    signs = [
        at
        for word in MONEY_WORDS.intersection(description.found)
        for at in description.starts(word)
        if word not in _WEAK_WORDS or _BESIDE_A_DIGIT.match(text, at)
    ]
    # Looking for one character is much the quickest search.
    symbols = _ASCII_SYMBOLS if text.isascii() else _SYMBOLS
    for symbol in [symbol for symbol in symbols if symbol[-1] in text]:
        signs += occurrences(text, symbol)
    return sorted(signs)[:MAX_SIGNS]
