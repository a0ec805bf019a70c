"""Currencies: how they are written, and how large a year's pay is in each."""

import re

# The least that is taken for a year's pay when no period is stated. It is also the scale by which
# an amount is judged plausible. These are rough sizes, never used to convert.
_BY_YEARLY_SIZE = {
    10_000: "USD EUR GBP KWD BHD OMR JOD",
    20_000: "CAD AUD NZD SGD CHF BGN",
    45_000: "PLN BRL RON MYR PEN AED SAR QAR GEL GHS",
    80_000: "ILS CNY",
    150_000: "SEK NOK DKK HKD INR ZAR MXN EGP MAD",
    250_000: "CZK PHP THB TWD TRY UAH KES BDT NPR UYU DOP",
    600_000: "RUB PKR RSD LKR",
    1_500_000: "JPY NGN",
    3_000_000: "HUF ISK KZT CRC ARS",
    6_000_000: "CLP",
    18_000_000: "KRW COP UGX TZS",
    50_000_000: "IDR",
    100_000_000: "VND",
}
YEARLY_SIZE = {code: size for size, codes in _BY_YEARLY_SIZE.items() for code in codes.split()}

SYMBOLS = {
    "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "￥": "JPY", "円": "JPY", "₹": "INR",
    "₩": "KRW", "₱": "PHP", "₪": "ILS", "₺": "TRY", "₽": "RUB", "₴": "UAH", "₦": "NGN",
    "฿": "THB", "₫": "VND",
}  # fmt: skip

# In lower case. "kr" is money, but whose is not known.
SPELLINGS: dict[str, str | None] = {
    **{code.lower(): code for code in YEARLY_SIZE},
    **SYMBOLS,
    "us$": "USD", "ca$": "CAD", "c$": "CAD", "can$": "CAD", "cdn$": "CAD",
    "cdn": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD", "s$": "SGD", "sg$": "SGD", "hk$": "HKD",
    "r$": "BRL", "mx$": "MXN", "nt$": "TWD", "cn¥": "CNY", "jp¥": "JPY", "rmb": "CNY",
    "dollars": "USD", "euro": "EUR", "euros": "EUR", "yen": "JPY", "rupees": "INR", "rs": "INR",
    "zł": "PLN", "zl": "PLN", "kč": "CZK", "lei": "RON", "rm": "MYR", "rp": "IDR", "nis": "ILS",
    "ksh": "KES", "r": "ZAR", "kr": None,
    "us dollars": "USD", "canadian dollars": "CAD", "australian dollars": "AUD",
    "singapore dollars": "SGD",
}  # fmt: skip

# Also words or names, so they are money only in capitals.
CAPITALS_ONLY = frozenset(
    {"r", "try", "mad", "pen", "cop", "gel", "ron", "rub", "sar", "dop", "ars"}
)

# The shape of any spelling. What it finds is looked up, which is far quicker than listing them all.
_SIGNS = "|".join(re.escape(sign) for sign in SPELLINGS if sign[-1] in "$¥" and sign[1:])
_NATIONS = "US|Canadian|Australian|Singapore"
SPELLING = (
    rf"(?:[{''.join(SYMBOLS)}]|(?i:{_SIGNS})|(?:(?:{_NATIONS}) )?[A-Za-złč]{{1,7}}+(?![^\W\d_]))"
)


def is_currency(spelling: str) -> bool:
    return spelling.lower() in SPELLINGS and (
        spelling.isupper() or spelling.lower() not in CAPITALS_ONLY
    )


def currency_among(spellings: list[str]) -> str | None:
    """The first, except that a sign of several currencies gives way to a code: "$90,000 CAD"."""
    ranked = sorted(map(str.lower, spellings), key=lambda spelling: spelling in {"$", "¥", "kr"})
    return SPELLINGS[ranked[0]] if ranked else None
