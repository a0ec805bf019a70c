"""Currencies: how they are written, and how large a year's pay is in each."""

import re

# The least that is taken for a year's pay when no period is stated. It is also the scale by which
# an amount is judged plausible. These are rough sizes, never used to convert.
_BY_YEARLY_SIZE = {
    10_000: "USD EUR GBP KWD BHD OMR JOD",
    20_000: "CAD AUD NZD SGD CHF BGN AZN TND",
    45_000: "PLN BRL RON MYR PEN AED SAR QAR GEL GHS",
    80_000: "ILS CNY",
    150_000: "SEK NOK DKK HKD INR ZAR MXN EGP MAD NAD BWP GTQ TTD",
    250_000: "CZK PHP THB TWD TRY UAH KES BDT NPR UYU DOP ETB MUR",
    600_000: "RUB PKR RSD LKR DZD",
    1_500_000: "JPY NGN JMD",
    3_000_000: "HUF ISK KZT CRC ARS RWF",
    6_000_000: "CLP",
    18_000_000: "KRW COP UGX TZS",
    50_000_000: "IDR UZS",
    100_000_000: "VND",
}
YEARLY_SIZE = {code: size for size, codes in _BY_YEARLY_SIZE.items() for code in codes.split()}

SYMBOLS = {
    "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "￥": "JPY", "円": "JPY", "₹": "INR",
    "₩": "KRW", "₱": "PHP", "₪": "ILS", "₺": "TRY", "₽": "RUB", "₴": "UAH", "₦": "NGN",
    "฿": "THB", "₫": "VND", "₸": "KZT", "₵": "GHS", "₡": "CRC", "৳": "BDT", "₾": "GEL",
    "원": "KRW",
}  # fmt: skip

# In lower case; "_" stands for a space.
_NAMES = {
    "USD": "us$ u$s $us $_us dollars us_dollars",
    "CAD": "ca$ c$ can$ cdn$ $ca $_ca $can $_can cdn canadian_dollars",
    "AUD": "a$ au$ $au $_au australian_dollars",
    "NZD": "nz$ $nz $_nz new_zealand_dollars",
    "SGD": "s$ sg$ singapore_dollars",
    "HKD": "hk$ hong_kong_dollars",
    "CHF": "fr sfr franken swiss_francs francs_suisses",
    "GBP": "pounds pounds_sterling british_pounds",
    "EUR": "euro euros", "PLN": "zł zl złotych", "CZK": "kč", "HUF": "ft forint", "RON": "lei",
    "BGN": "лв", "RUB": "руб рублей", "UAH": "грн", "TRY": "tl", "ILS": "nis shekels",
    "SAR": "sr", "QAR": "qr", "KWD": "kd", "EGP": "e£ egyptian_pounds",
    "NGN": "n naira", "GHS": "gh₵ gh¢ cedis", "KES": "ksh kshs", "ZAR": "r rand", "NAD": "n$",
    "INR": "rs rupees", "PKR": "pakistani_rupees", "BDT": "tk taka", "THB": "baht บาท",
    "MYR": "rm ringgit", "IDR": "rp rupiah", "VND": "vnđ", "PHP": "philippine_pesos",
    "CNY": "cn¥ rmb yuan", "JPY": "jp¥ yen", "KRW": "won", "TWD": "nt$",
    "BRL": "r$ reais", "MXN": "mx$ mexican_pesos pesos_mexicanos", "PEN": "s/ soles",
    "COP": "col$ pesos_colombianos", "DOP": "rd$", "JMD": "j$", "TTD": "tt$",
}  # fmt: skip

# Money of several countries, too unlike in worth for an amount's size to tell its period.
VAGUE = frozenset({"pesos", "francs", "dirhams", "dhs", "riyals", "dinars", "shillings", "fcfa"})

SPELLINGS: dict[str, str | None] = {
    **{code.lower(): code for code in YEARLY_SIZE},
    **SYMBOLS,
    **{name.replace("_", " "): code for code, names in _NAMES.items() for name in names.split()},
    **dict.fromkeys(["kr", *VAGUE]),
}

# Also weights, lengths, weekdays or titles: money only as spelled here, and beside a word for pay.
DOUBTFUL = frozenset({"pounds", "Pounds", "Fr", "fr", "Ft", "TL", "SR", "QR", "KD", "N", "won"})
# Also words or names, so they are money only in capitals.
_CAPITALS_ONLY = {"R", "TRY", "MAD", "PEN", "COP", "GEL", "RON", "RUB", "SAR", "DOP", "ARS", "S/"}
_EXACT = DOUBTFUL | _CAPITALS_ONLY
_IN_ANY_CASE = SPELLINGS.keys() - {spelling.lower() for spelling in _EXACT}

# These give way to a spelling that says more, the last most readily: "$90,000 CAD".
SHARED = (*sorted(VAGUE), "kr", "rs", "rupees", "dollars", "€", "£", "¥", "$")
_RANKS = {name.lower(): rank for rank, name in enumerate([*SHARED, *sorted(DOUBTFUL)], 1)}

# The shape of any spelling. What it finds is looked up, which is far quicker than listing them all.
_LONGER = [name for name in sorted(SPELLINGS) if name[1:] and not name.isalpha()]
_PHRASES = "|".join(re.escape(name) for name in _LONGER if name[0] != "$")
SPELLING = (
    rf"(?:(?-i:\$ ?(?:CAN?|US|AU|NZ))(?![A-Za-z])|[{''.join(SYMBOLS)}]"
    rf"|(?=[A-Za-z])(?i:{_PHRASES})|[^\W\d_]{{1,9}}+(?![^\W\d_]))"
)


def is_currency(spelling: str) -> bool:
    return spelling.lower() in _IN_ANY_CASE or spelling in _EXACT


def clearest(spellings: list[str]) -> str:
    """The first of those that say most about the currency; "" if there are none."""
    return min(spellings, key=lambda spelling: _RANKS.get(spelling.lower(), 0), default="")
