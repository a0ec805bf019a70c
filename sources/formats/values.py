"""Services' many spellings of pay, places and workplaces."""

import re
from collections.abc import Iterable
from html import escape

from sources.posting import Period, Salary, Workplace

_PERIOD_WORDS: dict[Period, str] = {
    "year": "year yearly annual annually annum",
    "month": "month monthly",
    "week": "week weekly",
    "day": "day daily",
    "hour": "hour hourly",
}
_PERIODS = {word: period for period, words in _PERIOD_WORDS.items() for word in words.split()}
_AROUND_PERIOD = re.compile(r"^(?:per|1)[ _-]|-(?:salary|wage)$")
_WORKPLACE_WORDS: dict[Workplace, str] = {
    "remote": "remote fully fullyremote allowsremote telecommute true",
    "hybrid": "hybrid",
    "onsite": "onsite inoffice",
}
_WORKPLACES = {word: kind for kind, words in _WORKPLACE_WORDS.items() for word in words.split()}
_AMOUNT = re.compile(r"(?:[0-9]{1,12}|[0-9]{1,3}(?:,[0-9]{3}){1,3})(?:\.[0-9]+)?")


def salary(low: str, high: str, currency: str, period: str) -> Salary | None:
    """None without an amount, or for a period that we cannot state, such as two weeks."""
    least, most = _amount(low), _amount(high)
    per = _PERIODS.get(_AROUND_PERIOD.sub("", period.lower()))
    if not (least or most) or (period and not per):
        return None
    if least and most and least > most:
        least, most = most, least
    is_code = len(currency) == 3 and currency.isascii() and currency.isalpha()
    return Salary(least, most, currency.upper() if is_code else None, per)


def _amount(text: str) -> float | None:
    """Services write 0 for "not stated"."""
    amount = float(text.replace(",", "")) if _AMOUNT.fullmatch(text) else 0.0
    return (int(amount) if amount.is_integer() else amount) or None


def workplace(word: str) -> Workplace | None:
    return _WORKPLACES.get("".join(filter(str.isalpha, word.lower()))) if word else None


def place(*parts: str) -> str:
    """One place, from its city, region and country."""
    return ", ".join(dict.fromkeys(filter(None, parts)))


def places(names: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, names)))


def section(heading: str, html: str) -> str:
    """Part of a description that its service sends in pieces."""
    return f"<h3>{escape(heading)}</h3>{html}" if heading and html else html


def text_as_html(text: str) -> str:
    return escape(text.strip(), quote=False).replace("\n", "<br>")


def unescape_markup(html: str) -> str:
    """Undo one round of escaping. Any other entity means the same in the HTML that results."""
    for entity, character in (("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&#39;", "'")):
        html = html.replace(entity, character)
    return html.replace("&amp;", "&")
