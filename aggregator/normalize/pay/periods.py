"""How "a year", "per hour" and the rest are written."""

import re
from functools import lru_cache
from typing import cast

from sources.posting import Period

_EACH = r"an?|each|pro|im|je|par|por|al|ao|die|la|na|za|i|om|в|на|pe|pr\.?"
_PER = rf"(?:p?/\s?|per[ -]?|(?:{_EACH}) |(?:de l|all|l)['’])"
_UNITS: dict[Period, str] = {
    "year": r"year|yr|y|annum|ann[ée]e|anno|an|a[ñn]o|jahr|jaar|rok|[åa]r|school year|év|tahun|год",
    "month": r"month|mth|mon?|m|monat|mois|m[eê]s|mese|maand|miesi[ąa]c|mies|m-?c|m[åa]n(?:ad|ed)?"
    r"|m[åa]n[ae]den|kk|месяц|месец|місяць|月|měs(?:íc)?|mesiac|hó(?:nap)?|lun[ăa]|ay|bulan"
    r"|tháng",
    "week": r"week|wk|woche|semaine|semana|tydzie[ńn]",
    "day": r"day|d|diem|tag|jour|j|d[ií]a|giorno|dag|dzie[ńn]|md",
    "hour": r"hour|hr|h|stunde|std|heure|hora|ora|uur|godz(?:in[aęe])?|tim(?:e|me)?|hod(?:inu)?"
    r"|óra|oră|saat|час",
}
_WORDS: dict[Period, str] = {
    "year": r"annual(?:ly|i[sz]ed)?|yearly|p\.?a|j[äa]hrlich|(?:brutto)?jahres\w+|annuel\w*"
    r"|anual\w*|annu[io]|roczn\w+|ctc|ral|jaarsalaris|årsl[öø]nn?|yıllık|年収|年薪|연봉",
    "month": r"monthly|p\.?c?m|monatlich\w*|(?:brutto)?monats\w+|mtl|mensuel\w*|mensual\w*"
    r"|mensa(?:l|is)|mensil[ei]|miesi[ęe]czn\w+|měsíčně|月給|月収|月薪|월급"
    r"|maand(?:salaris|loon)|månadslön|månedslønn?|mesačne|havi|aylık|sebulan"
    r"|lunar(?! [a-z])",
    "week": r"(?<!bi-)weekly|p\.?w|w[öo]chentlich|semanal\w*",
    "day": r"daily|day rate|p\.?d|tagessatz|tjm|journalier|diarios?|dzienn\w+|日給",
    "hour": r"hourly|p\.?h|(?<=[0-9])hr|stunden(?:lohn|satz)|horaire|godzinow\w+|時給|시급"
    r"|uurloon|timelønn?|timlön|órabér|saatlik"
    r"|(?<=[0-9] )(?:hour|hr)(?! \w)",
}
# What may stand between an amount and its period: "4,000 gross a month".
QUALIFIER = r"(?:gross|base|salary|ote|(?:brut|net)t?[oói]?s?|lordi|l[ií]quidos?|\+ ?vat)"


def _any_period(per: str) -> str:
    return "|".join(rf"(?P<{p}>{per}(?:{_UNITS[p]})|{_WORDS[p]})" for p in _UNITS)


_FOLLOWING = re.compile(
    rf"[*+]?(?: ?{QUALIFIER}\b){{,2}}[ (/]{{,3}}?(?=[a-zвн/])(?:{_any_period(_PER)})(?![^\W\d_])",
    re.IGNORECASE,
)
_ANYWHERE = re.compile(rf"\b(?:{_any_period('(?:per|pro|par|por)[ -]')})\b", re.IGNORECASE)


def period_at(text: str, at: int) -> tuple[Period | None, int]:
    """The period written after an amount that ends at `at`, and where its words end."""
    found = _FOLLOWING.match(text, at)
    return (cast(Period, found.lastgroup), found.end()) if found else (None, at)


@lru_cache(maxsize=1024)
def periods_in(text: str) -> tuple[Period, ...]:
    """The periods that words such as "hourly" or "per month" name, last first."""
    return tuple(cast(Period, found.lastgroup) for found in _ANYWHERE.finditer(text))[::-1]
