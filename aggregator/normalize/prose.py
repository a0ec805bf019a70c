"""Finds a few hundred words and phrases in a text, in one pass."""

from collections.abc import Iterable, Iterator
from typing import AnyStr, NamedTuple

import re2

from aggregator.normalize.names import unaccented

MAX_OCCURRENCES = 50  # of one phrase that are looked at


def _fold(character: str) -> int:
    plain = unaccented(character).lower()
    return ord(plain[0]) if character.isalpha() and plain[0] <= "\xff" else ord(" ")


_FOLDED = bytes(_fold(chr(code)) for code in range(256))


def letters(text: str) -> bytes:
    """One byte for each character: Latin-1 letters in plain lower case, else a space."""
    return text.encode("latin-1", "replace").translate(_FOLDED)


class Prose(NamedTuple):
    text: str
    padded: bytes  # its `letters`, between two spaces
    found: list[bytes]  # the phrases of a vocabulary that it holds

    def starts(self, phrase: bytes) -> Iterator[int]:
        """Where in `text` the phrase begins."""
        return occurrences(self.padded, b" %b " % phrase)


def occurrences(text: AnyStr, part: AnyStr) -> Iterator[int]:
    at = -1
    for _ in range(MAX_OCCURRENCES):
        if (at := text.find(part, at + 1)) < 0:
            return
        yield at


class Vocabulary:
    """Phrases, as `letters` writes them, to be found as whole words."""

    def __init__(self, phrases: Iterable[bytes]) -> None:
        options = re2.Options()
        options.encoding, options.literal = re2.Options.Encoding.LATIN1, True
        options.max_mem = 1 << 28  # only a ceiling; the default refuses a long tags file
        self._phrases = sorted(filter(None, phrases))
        self._patterns = re2.Set.SearchSet(options)
        for phrase in self._phrases:
            self._patterns.Add(b" %b " % phrase)
        self._patterns.Compile()

    def read(self, text: str) -> Prose:
        padded = b" %b " % letters(text)
        return Prose(text, padded, [self._phrases[n] for n in self._patterns.Match(padded) or ()])
