"""The form in which names of places are compared, and the files that list them."""

import re
import unicodedata
from pathlib import Path

DATA = Path(__file__).parent / "data"

_MARKS = re.compile("[\u0300-\u036f'’ʻ‘]")
_DOTTED = re.compile(r"\b[A-Za-z](?:\.[A-Za-z]\b){1,3}\.?")
_WORD = re.compile(r"[^\W_]+")
# Letters that Unicode does not decompose into a plain letter and an accent.
_LETTERS = str.maketrans("łŁøØđĐðı", "lLoOdDdi") | str.maketrans({"æ": "ae", "Æ": "Ae", "œ": "oe"})
_ABBREVIATIONS = {"st": "saint", "sankt": "saint", "ste": "sainte", "mt": "mount", "ft": "fort"}


def unaccented(text: str) -> str:
    """`text` without accents, apostrophes, or the dots of "U.S."; case is kept."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_LETTERS)
    return _DOTTED.sub(lambda found: found[0].replace(".", ""), _MARKS.sub("", text))


def word_key(word: str) -> str:
    word = word.casefold()
    return _ABBREVIATIONS.get(word, word)


def name_key(name: str) -> str:
    """Gives "saint etienne" for both "St. Étienne" and "Saint-Etienne"."""
    return " ".join(map(word_key, _WORD.findall(unaccented(name.replace("&", " and ")))))
