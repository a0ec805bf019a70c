"""The one tokeniser: text in, words without case or accents out."""

import codecs
import re
import unicodedata
from functools import lru_cache

# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, soft hyphens and joiners.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\xad\u200c\u200d\ufe00-\ufe0f]")
# Letters that Unicode doesn't take apart, and the musician's sharp in "C♯".
_PLAIN = dict(zip("øłđðħıæœþ♯", [*"olddhi", "ae", "oe", "th", "#"], strict=True))
# Where spaces don't part words, each character is a word, so a word is found as a phrase.
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYAN")

# Punctuation that is part of a name hides behind a capital letter while the rest is blanked.
# Each pattern starts with a literal, which lets the regex engine skip through a long text.
_NAMES = (
    (re.compile(rb"\+\+(?<=[a-z]\+\+)"), b"PP "),
    (re.compile(rb"#(?<=\b[cfjq]#)"), b"S "),
    (re.compile(rb"&(?<=\b[a-z]&)(?=[a-z]\b)"), b"A"),
    (
        re.compile(rb"\.net(?![a-z])(?:(?<!\w\.net)|(?<=asp\.net)|(?<=ado\.net)|(?<=vb\.net))"),
        b" Dnet ",
    ),
)
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_BLANK_AND_REVEAL = bytes.maketrans(_PUNCTUATION + b"PSAD", b" " * len(_PUNCTUATION) + b"+#&.")


def words(text: str) -> list[str]:
    return spaced(text).split()


def spaced(text: str) -> str:
    """The words of `text` with one or more spaces between them: much cheaper than a list."""
    # The ASCII encoder finds the runs that need folding five times faster than a regex does.
    data = text.encode("ascii", "jobwire.fold").lower()
    for pattern, disguise in _NAMES:
        data = pattern.sub(disguise, data)
    return data.translate(_BLANK_AND_REVEAL).decode()


def _fold_run(error: UnicodeError) -> tuple[bytes, int]:
    """A run of characters beyond ASCII, folded and in UTF-8, and where the text goes on."""
    assert isinstance(error, UnicodeEncodeError)
    # NFKC would spell the sign out, and make "Acme™" one word.
    run = error.object[error.start : error.end].replace("™", " ")
    return "".join(map(_fold, unicodedata.normalize("NFKC", run))).encode(), error.end


codecs.register_error("jobwire.fold", _fold_run)


@lru_cache(maxsize=8192)
def _fold(char: str) -> str:
    if char.isascii():
        return char
    if char not in _PLAIN and not _IGNORED.match(char):
        if unicodedata.category(char)[0] not in "LMN":
            return " "
        if unicodedata.name(char, "").startswith(_UNSPACED):
            return f" {char} "
    bare = _IGNORED.sub("", unicodedata.normalize("NFD", char.casefold()))
    return _PLAIN.get(bare, bare)
