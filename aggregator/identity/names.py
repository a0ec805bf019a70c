"""Companies and titles, without the parts that boards write differently."""

import re
from functools import lru_cache

from aggregator.query.words import words

_LEGAL_FORM = re.compile(
    r"(?: (?:inc|incorporated|corp|corporation|co|company|com|llc|l l c|llp|lp|pbc|ltd|ltda|limited"
    r"|plc|pty|pte|pvt|private|gmbh|mbh|ug|ag|kg|kgaa|se|e v|sa|s a|sas|s a s|sarl|srl|s r l|spa"
    r"|s p a|sl|s l|bv|b v|nv|n v|ab|as|a s|aps|oy|oyj|sp z o o|s r o|kk|k k)){1,4}$"
)
_ANONYMOUS = re.compile(
    r"|na|none|unknown|anonymous|undisclosed|private|various|(?:company)?confidential"
    r"|stealth(?:mode)?(?:ai)?(?:startup)?"
)
_GENDERS = re.compile(
    r"\b[mwfhdx](?: ?[/|] ?(?:[mwfhdx]|div|divers)\b){1,3}|\ball genders?\b|\(gn\)", re.I
)
_MAY_NAME_GENDERS = re.compile(r"/|\||gender|\(gn")  # much quicker to rule out
_BREAK = re.compile(r"[,:;|()\[\]–—]| -|- ")
_COMPOUND = re.compile(r"\b(full|front|back) +(stack|end)\b")
_SPELLED_OUT = {"sr": "senior", "snr": "senior", "jr": "junior", "mgr": "manager", "and": ""}
_SPELLED_OUT |= {"ii": "2", "iii": "3", "iv": "4"}
_RESPELLED = frozenset([*_SPELLED_OUT, "stack", "end"])


@lru_cache(maxsize=4096)
def company_key(name: str) -> str:
    """The same for "Acme Robotics GmbH", "ACME Robotics, Inc." and "acme-robotics"."""
    plain = " ".join(word for word in words(name) if word != "and").removeprefix("the ")
    return _LEGAL_FORM.sub("", plain).replace(" ", "") or name.strip()


@lru_cache(maxsize=4096)
def known_company(name: str) -> str:
    """The company's key, or nothing if many employers go by that name."""
    key = company_key(name)
    return "" if _ANONYMOUS.fullmatch(key) or not words(key) else key


def title_parts(title: str) -> list[list[str]]:
    """The words of each stretch between commas, dashes and brackets."""
    if _MAY_NAME_GENDERS.search(title.lower()):
        title = _GENDERS.sub(",", title)
    parts = []
    for stretch in _BREAK.split(title):
        is_plain = stretch.isascii() and stretch.replace(" ", "").isalnum()
        part = stretch.lower().split() if is_plain else words(stretch)
        if not _RESPELLED.isdisjoint(part):
            part = _COMPOUND.sub(r"\1\2", " ".join(part)).split()
            part = [spelled for word in part if (spelled := _SPELLED_OUT.get(word, word))]
        if part:
            parts.append(part)
    return parts
