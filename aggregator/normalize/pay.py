"""What a job pays: from structured fields, else the salary text, the title or the description."""

import re
from collections.abc import Iterable, Iterator
from math import inf

from aggregator.normalize.cues import Cue, cue_after, cue_before, is_open_ended, lead_in
from aggregator.normalize.currencies import CAPITALS_ONLY, SPELLINGS, SYMBOLS, YEARLY_SIZE
from aggregator.normalize.figures import Figure, find_figures, period_named
from aggregator.normalize.prose import Prose, letters
from aggregator.normalize.salary import PER_YEAR
from sources.posting import Period, Posting, Salary

MAX_SALARY_TEXT = 1000
MAX_SIGNS = 60  # of money in one description that are looked at
_MOST = 200  # times a currency's yearly size that anyone is paid
_REACH = 28  # from a sign of money back to the first digit of its figure

# Words that mark where to look in a description, beside the currency symbols.
MONEY_WORDS = frozenset(
    {letters(word).strip() for word in SPELLINGS if word.isalpha()}
    - {word.encode() for word in CAPITALS_ONLY}
    | {b"keur", b"lpa", b"lakh", b"lakhs", b"lac", b"lacs", b"crore", b"crores", b"ctc"}
    | {b"salary"}
) - {b"z", b"k"}
_SIGNS = [*SYMBOLS, "zł", "Kč"]
_DIGIT = re.compile(r"[0-9]")

_UP_TO = re.compile(
    r"\b(?:up ?to|max(?:imum)?(?: \w+)?(?: of)?|capped at|as much as|bis(?: zu)?|jusqu['’][àa]|hasta|até|do|tot)\W{,3}\Z"
)
_FROM = re.compile(
    r"\b(?:from|(?:start|begin)(?:s|n?ing)? at|min(?:imum)?(?: \w+)?(?: of)?|at least|ab|mindestens|partir de"
    r"|desde|od|vanaf)\W{,3}\Z"
)
_NOTHING_ELSE = re.compile(
    r"\W{,3}(?:\Z|[\n•|+(]|plus\b|doe\b|depending\b|based on\b|\b(?:ex|in)cl)", re.I
)


def read_pay(posting: Posting, description: Prose) -> Salary | None:
    if posting.salary and (salary := _checked(posting.salary)):
        return salary
    if posting.salary_text and (salary := read_salary_text(posting.salary_text)):
        return salary
    if _DIGIT.search(title := posting.title):
        figures = (figure for figure in find_figures(title, 0, len(title)) if figure.is_money)
        if salary := _best(title, figures, is_field=False):
            return salary
    return _best(description.text, _figures_in(description), is_field=False)


def read_salary_text(text: str) -> Salary | None:
    """Reads a field that is meant for the salary, so that a figure needs no word to vouch for it."""
    text = " ".join(text[:MAX_SALARY_TEXT].split())
    return _best(text, find_figures(text, 0, len(text)), is_field=True)


def _checked(salary: Salary) -> Salary | None:
    """Services send 0 for unknown, ends in the wrong order, and no period."""
    low, high = (n if n and 0 < n < 1e12 else None for n in (salary.min, salary.max))
    if low and high and low > high:
        low, high = high, low
    if not (amount := low or high):
        return None
    code = (salary.currency or "").strip()
    currency = SPELLINGS.get(
        code.lower(), code.upper() if re.fullmatch("[A-Za-z]{3}", code) else None
    )
    is_yearly = amount >= (YEARLY_SIZE.get(currency, inf) if currency else YEARLY_SIZE["USD"])
    return _salary(low, high, currency, salary.period or ("year" if is_yearly else None))


def _salary(
    low: float | None, high: float | None, currency: str | None, period: Period | None
) -> Salary:
    # Whole amounts are stored as 45000, not 45000.0.
    low, high = (int(n) if n and n == int(n) else n for n in (low, high))
    return Salary(low, high, currency, period)


def _figures_in(description: Prose) -> Iterator[Figure]:
    """The figures beside a sign of money, in order."""
    text = description.text
    signs = [at for word in MONEY_WORDS & description.words for at in description.find(word)]
    for symbol in [symbol for symbol in _SIGNS if symbol[-1] in text]:
        at = -1
        while len(signs) < MAX_SIGNS and (at := text.find(symbol, at + 1)) >= 0:
            signs.append(at)
    done = 0
    for at in sorted(signs)[:MAX_SIGNS]:
        start = max(done, at - _REACH)
        while start > done and text[start - 1] in "0123456789.,":
            start -= 1
        for figure in find_figures(text, start, at + _REACH):
            done = figure.end
            yield figure
        done = max(done, start)


def _best(text: str, figures: Iterable[Figure], *, is_field: bool) -> Salary | None:
    best, best_rank = None, (Cue.NOT_PAY, False)
    previous_end = 0
    for figure in figures:
        if not _may_be_pay(figure, is_field):
            previous_end = figure.end if figure.is_money else previous_end
            continue
        before = lead_in(text[max(previous_end, figure.start - 200) : figure.start])
        after = text[figure.end : figure.end + 60]
        previous_end = figure.end
        period = figure.period or _period_nearby(figure, before, after)
        cue = _cue(figure, period, before, after, is_field)
        rank = (cue, figure.is_money)
        if cue > Cue.NONE and rank > best_rank and _is_plausible(figure, period):
            best, best_rank = _salary(*_ends(figure, before, after), figure.currency, period), rank
            if rank == (Cue.BASE, True):
                break
    return best


def _may_be_pay(figure: Figure, is_field: bool) -> bool:
    """A quick test, before any words are read."""
    if not 0 < figure.low <= figure.yearly_size * _MOST:
        return False
    return (
        figure.is_money
        or figure.low >= figure.yearly_size
        or (is_field and figure.period is not None)
    )


def _period_nearby(figure: Figure, before: str, after: str) -> Period | None:
    for words in (before, re.split(r"[\n•|+;.,]|\b(?:plus|and|with)\b", after[:30])[0]):
        if (period := period_named(words)) and _is_plausible(figure, period):
            return period
    return "year" if figure.low >= figure.yearly_size else None


def _is_plausible(figure: Figure, period: Period | None) -> bool:
    size = figure.yearly_size
    high = figure.high or figure.low
    if high > figure.low * 15:
        return False
    if period is None:
        return high >= size / 1500
    least = size / 3 if period == "year" else size / 6
    return least <= high * PER_YEAR[period] and figure.low * PER_YEAR[period] <= size * _MOST


def _cue(figure: Figure, period: Period | None, before: str, after: str, is_field: bool) -> Cue:
    is_range = figure.high is not None
    size = figure.low * PER_YEAR[period] / figure.yearly_size if period else 0
    behind, ahead = cue_before(before, is_range and size >= 2), cue_after(after)
    if ahead is Cue.NOT_PAY:
        # "The salary is $90k-$110k for sales staff", but "a salary and $2k for training".
        is_aside = is_range and size >= 2 and after.startswith((" for ", " in ", " at "))
        return behind if is_aside and behind > Cue.NONE else Cue.NOT_PAY
    if ahead in {Cue.BASE, Cue.TOTAL} or (ahead is Cue.PAY and behind is Cue.NONE):
        return ahead if figure.is_money or is_field else Cue.NONE

    ends_there = bool(_NOTHING_ELSE.match(after))
    is_bare = len(before.split()) <= 3 and ends_there
    if not figure.is_money and not (is_range or ends_there or figure.period):
        return Cue.NONE
    if behind is not Cue.NONE:
        return behind if is_field or period or is_range or len(before) < 30 else Cue.NONE
    if not figure.is_money:
        return Cue.PAY if is_field and len(before.split()) <= 3 else Cue.NONE
    # With no word to go by, only the shape of a wage will do.
    is_wage = (is_range and size >= 2) or (figure.period and size >= 4) or figure.period == "hour"
    fits_field = is_field and (
        is_range or is_bare or (figure.period and not before.strip()) or size >= 3
    )
    return (
        Cue.PAY
        if is_wage or fits_field or (is_bare and period and (is_range or size >= 1))
        else Cue.NONE
    )


def _ends(figure: Figure, before: str, after: str) -> tuple[float | None, float | None]:
    if figure.high is not None:
        return figure.low, figure.high
    if _UP_TO.search(before):
        return None, figure.low
    if _FROM.search(before) or figure.has_plus or is_open_ended(after):
        return figure.low, None
    return figure.low, figure.low
