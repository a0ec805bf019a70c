"""Which of the figures in a text, if any, is the salary."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from aggregator.normalize.currencies import DOUBTFUL, VAGUE
from aggregator.normalize.pay.cues import Cue, cue_after, cue_before, is_open_ended, lead_in
from aggregator.normalize.pay.figures import Figure
from aggregator.normalize.pay.periods import periods_in
from aggregator.normalize.salary import PER_YEAR
from sources.posting import Period, Salary

Where = Literal["field", "title", "description"]

# A year's pay, in multiples of its currency's yearly size (10,000 for the dollar).
_LEAST, _FULL_WAGE, _HIGH, _MOST = 1 / 6, 2, 50, 200
_WIDEST_RANGE = 15

_UP_TO = re.compile(
    r"\b(?:up ?to|max(?:imum)?(?: \w+)?(?: of)?|capped at|as much as"
    r"|bis(?: zu)?|jusqu['’][àa]|hasta|até|do|tot|до)\W{,3}\Z|[<≤] ?\Z"
)
_FROM = re.compile(
    r"\b(?:from|(?:start|begin)(?:s|n?ing)? at|min(?:imum)?(?: \w+)?(?: of)?|at least"
    r"|ab|mindest\w+|partir de|desde|od|vanaf|от)\W{,3}\Z|(?<![-=])[>≥] ?\Z"
)
_AT_MOST = re.compile(r" \(?max(?:imum)?\b(?! \w)", re.IGNORECASE)
_AT_LEAST = re.compile(
    r" \(?(?:min(?:imum)?|(?:and|or) (?:up|above|more|higher))(?! \w)\b", re.IGNORECASE
)
_NOTHING_MORE = re.compile(
    r"\W{,3}(?:\Z|[\n•|+(]|\b(?:plus|doe|depending|based on)\b|\b(?:ex|in)cl)", re.IGNORECASE
)
# "Settlements of", unlike "a range of", says what the sum is.
_OF_SOMETHING = re.compile(
    r"\b(?!range|band|scale|region|package|income|min|max|aver|offer|estimate|amount|(?:mid)?point"
    r"|level|equivalent|potential|guarantee|home|re[mn]u|reward|ote|upward|excess)\w+ of \Z"
)
# So that a month's pay in pesos is not taken for a year's in dollars.
_MONTHLY_LABEL = re.compile(
    r"(?:(?<!semi.)(?<!bi-)\bmonthly salary|(?:sueldo|salario) mensual)(?: \w+)?\W{,3}\Z"
)
_WORD = re.compile(r"(?:hourly|daily|day) rate|\w+")  # any other rate may be one of work
# What may stand between a word for pay and its figure.
_LINKS = frozenset("is of from up to between around range rate von ab bis zu de à entre".split())
_CLAUSE_END = re.compile(r"[\n•|+;.,]|\b(?:plus|and|with)\b")


class _Candidate(NamedTuple):
    figure: Figure
    before: str
    after: str
    period: Period | None

    @property
    def size(self) -> float:
        return _size(self.figure, self.period) if self.period else 0


def choose_salary(text: str, figures: Iterable[Figure], where: Where) -> Salary | None:
    """The first figure with the best cue. In a field meant for the salary, one needs no cue."""
    best, best_rank = None, (Cue.NONE, True)
    previous_end = 0
    for figure in figures:
        if _may_be_pay(figure, where):
            before = lead_in(text[max(previous_end, figure.start - 200) : figure.start])
            after = text[figure.end : figure.end + 60]
            candidate = _Candidate(figure, before, after, _period(figure, before, after))
            if _is_plausible(candidate):
                rank = (_cue(candidate, where), figure.is_money)
                if rank > best_rank:
                    best, best_rank = candidate, rank
        if figure.is_money:
            previous_end = figure.end
        if best_rank == (Cue.BASE, True):
            break
    return Salary(*_ends(best), best.figure.currency, best.period) if best else None


def _may_be_pay(figure: Figure, where: Where) -> bool:
    """A quick test, before any words are read."""
    size = _size(figure, "year")
    return 0 < size <= _MOST and (
        figure.is_money or size >= 1 or (where == "field" and bool(figure.period))
    )


def _size(figure: Figure, period: Period) -> float:
    return figure.low * PER_YEAR[period] / figure.yearly_size


def _period(figure: Figure, before: str, after: str) -> Period | None:
    if figure.period:
        return figure.period
    for period in periods_in(before) + periods_in(_CLAUSE_END.split(after[:30])[0]):
        # "$90,000, paid monthly" and "Weekly pay! $35-$45" name a period that is not the figure's.
        if 1 / 2 <= _size(figure, period) <= _HIGH:
            return period
    if _MONTHLY_LABEL.search(before[-30:]):
        return "month"
    return "year" if _size(figure, "year") >= 1 and figure.spelling.lower() not in VAGUE else None


def _is_plausible(candidate: _Candidate) -> bool:
    figure = candidate.figure
    spread = (figure.high or figure.low) / figure.low
    least = 2 * _LEAST if candidate.period == "year" else _LEAST  # perks are mostly yearly
    size = candidate.size or _size(figure, "hour")
    too_high = candidate.size > _MOST
    return spread <= _WIDEST_RANGE and size * spread >= least and not too_high


def _cue(candidate: _Candidate, where: Where) -> Cue:
    figure, before, after, period = candidate
    is_range = figure.high is not None
    is_wage_range = is_range and candidate.size >= _FULL_WAGE
    if figure.spelling in DOUBTFUL:
        if (not period and figure.low < 1000) or after.startswith(" of "):
            return Cue.NONE  # "50 pounds", "Mo-Fr 8-16", "20,000 pounds of freight"
        before = "".join([word for word in _WORD.findall(before) if word not in _LINKS][-1:])
    behind, ahead = cue_before(before, is_wage_range), cue_after(after)
    if ahead is Cue.NOT_PAY:
        # "The salary is $90k-$110k for sales staff", but "a salary and $2k for training".
        is_aside = is_wage_range and after.startswith((" for ", " in ", " at ", "/"))
        return behind if is_aside else Cue.NOT_PAY
    if not (figure.is_money or is_range or figure.period or _NOTHING_MORE.match(after)):
        return Cue.NONE  # a count of something
    if ahead in {Cue.BASE, Cue.TOTAL} or (ahead is Cue.PAY and behind is Cue.NONE):
        return ahead
    if behind is not Cue.NONE:
        return behind if where == "field" or period or is_range or len(before) < 30 else Cue.NONE
    return Cue.PAY if _looks_like_a_wage(candidate, where) else Cue.NONE


def _looks_like_a_wage(candidate: _Candidate, where: Where) -> bool:
    """With no word to go by, only the figure's shape and place can tell."""
    figure, before, after, period = candidate
    is_range, opens_line = figure.high is not None, len(before.split()) <= 3
    stands_alone = opens_line and bool(_NOTHING_MORE.match(after))
    if not figure.is_money or figure.spelling in DOUBTFUL:
        return where == "field" and len(before.split()) <= 1
    is_full_wage = candidate.size >= _FULL_WAGE
    if where == "field" and opens_line and (stands_alone or is_range or is_full_wage):
        return True
    if where == "title" and is_full_wage and _NOTHING_MORE.match(after):
        return True
    if figure.period == "hour":
        return True
    if _OF_SOMETHING.search(before[-24:]):
        return False
    if stands_alone and period and (is_range or candidate.size >= 1):
        return True
    if figure.high:  # deals and budgets are larger, or have wider ranges, than salaries
        return _FULL_WAGE <= candidate.size <= 2 * _HIGH and figure.high <= 3 * figure.low
    return bool(figure.period) and candidate.size >= 2 * _FULL_WAGE


def _ends(candidate: _Candidate) -> tuple[float | None, float | None]:
    figure, before, after, _ = candidate
    if figure.high is not None:
        return figure.low, figure.high
    if _UP_TO.search(before) or _AT_MOST.match(after):
        return None, figure.low
    if _FROM.search(before) or _AT_LEAST.match(after) or figure.has_plus or is_open_ended(after):
        return figure.low, None
    return figure.low, figure.low
