"""What readers type, made harmless."""

import re

# Controls, non-characters that XML forbids, and marks that reverse the text around them.
_UNWANTED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")

# Spaces, joiners and fillers, which show nothing by themselves.
_BLANK = re.compile("[\\s\xad\u200b-\u200f\u2060-\u2064\u2800\u3164\ufeff]*")


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text))


def plain(text: str) -> str:
    """Trimmed, with at most one empty line in a row."""
    lines = (_UNWANTED.sub("", line).rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
