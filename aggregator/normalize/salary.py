"""A salary as a year's pay, and as text."""

from sources.posting import Period, Salary

PER_YEAR: dict[Period, int] = {"year": 1, "month": 12, "week": 52, "day": 260, "hour": 2080}

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥"}


def yearly(salary: Salary | None) -> tuple[float, float] | None:
    """The least and the most for a year; an open end takes the other's value."""
    if salary is None or salary.period is None:
        return None
    low, high = salary.min or salary.max, salary.max or salary.min
    if low is None or high is None:
        return None
    return round(low * PER_YEAR[salary.period], 2), round(high * PER_YEAR[salary.period], 2)


def format_salary(salary: Salary | None) -> str:
    """Such as "£45,000–£60,000 a year", "$19.75 an hour" or "up to 9,000 PLN a month"."""
    if salary is None:
        return ""
    symbol = _SYMBOLS.get(salary.currency or "", "")
    amounts = [
        symbol + f"{amount:,.2f}".removesuffix(".00")
        for amount in dict.fromkeys([salary.min, salary.max])
        if amount is not None
    ]
    if not amounts:
        return ""
    parts = [
        "up to" if salary.min is None else "from" if salary.max is None else None,
        "–".join(amounts),
        None if symbol else salary.currency,
        salary.period and ("an hour" if salary.period == "hour" else f"a {salary.period}"),
    ]
    return " ".join(filter(None, parts))
