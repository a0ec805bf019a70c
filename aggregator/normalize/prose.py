"""Text made ready for finding a few hundred words in it quickly."""

from typing import AnyStr

from aggregator.normalize.names import unaccented

MAX_OCCURRENCES = 50  # of one word that are looked at


def _fold(character: str) -> int:
    plain = unaccented(character).lower()
    return ord(plain[0]) if character.isalpha() and plain[0] <= "\xff" else ord(" ")


_FOLDED = bytes(_fold(chr(code)) for code in range(256))


def letters(text: str) -> bytes:
    """One byte for each character: Latin-1 letters in plain lower case, else a space."""
    return text.encode("latin-1", "replace").translate(_FOLDED)


class Prose:
    """Splitting bytes and intersecting a set is many times faster than any pattern of words."""

    __slots__ = ("_letters", "text", "words")

    def __init__(self, text: str, vocabulary: frozenset[bytes]) -> None:
        self.text = text
        self._letters = b" %b " % letters(text)
        self.words = vocabulary.intersection(self._letters.split())

    def find(self, phrase: bytes) -> list[int]:
        """Where in `text` the whole words of `phrase`, made by `letters`, begin."""
        return positions(self._letters, b" %b " % phrase)


def positions(text: AnyStr, needle: AnyStr) -> list[int]:
    found: list[int] = []
    at = -1
    while len(found) < MAX_OCCURRENCES and (at := text.find(needle, at + 1)) >= 0:
        found.append(at)
    return found
