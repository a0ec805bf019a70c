"""Finds a few hundred words and phrases in a text, in one pass."""

from collections.abc import Iterable
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from aggregator.normalize.names import unaccented

MAX_OCCURRENCES = 50  # of one phrase that are looked at
# When patterns begin with three bytes or fewer, the library leaps to the next such byte. From
# space to space that halves its speed.
_NEVER_FOUND = [b"0", b"1", b"2", b"3"]


def _fold(character: str) -> int:
    plain = unaccented(character).lower()
    return ord(plain[0]) if character.isalpha() and plain[0] <= "\xff" else ord(" ")


_FOLDED = bytes(_fold(chr(code)) for code in range(256))


def letters(text: str) -> bytes:
    """One byte for each character: Latin-1 letters in plain lower case, else a space."""
    return text.encode("latin-1", "replace").translate(_FOLDED)


class Prose(NamedTuple):
    text: str
    found: dict[bytes, list[int]]  # where in `text` each phrase of a vocabulary begins


class Vocabulary:
    """Phrases, as `letters` writes them, to be found as whole words."""

    def __init__(self, phrases: Iterable[bytes]) -> None:
        self._phrases = sorted(filter(None, phrases))
        patterns = [b" %b " % phrase for phrase in self._phrases] + _NEVER_FOUND
        self._automaton = BytesAhoCorasick(patterns, implementation=Implementation.DFA)

    def read(self, text: str) -> Prose:
        found: dict[bytes, list[int]] = {}
        padded = b" %b " % letters(text)
        for index, start, _ in self._automaton.find_matches_as_indexes(padded, overlapping=True):
            starts = found.setdefault(self._phrases[index], [])
            if len(starts) < MAX_OCCURRENCES:
                starts.append(start)
        return Prose(text, found)
