"""Whether the words around a sum of money make it pay, or funding, a perk or a price."""

import re
import tomllib
from enum import IntEnum
from functools import lru_cache

from aggregator.normalize.names import DATA


class Cue(IntEnum):
    """Of several figures, the one with the highest cue is the salary."""

    NOT_PAY = 0
    NONE = 1
    TOTAL = 2  # on-target earnings
    PAY = 3
    BASE = 4


def _cue_pattern() -> re.Pattern[str]:
    table = tomllib.loads((DATA / "pay_words.toml").read_text("utf-8"))
    choices = {cue: "|".join(words.split()).replace("_", "[ -]") for cue, words in table.items()}
    groups = "|".join(f"(?P<{cue}>{words})" for cue, words in choices.items())
    return re.compile(rf"\b(?=\w)(?:{groups})\b")


_CUES = _cue_pattern()
# These speak of a salary without stating one.
_NEVER_PAY = re.compile(
    r"\b(?:insurance|assurance|pension|401\(?k\)?|we(?:['’]ve| have)? (?:have )?raised|quota"
    r"|overtime (?:is|pay|rate|at)|on.call (?:pay|rate)|refer a|we pay for (?:an?|your)\b"
    r"|earning (?:less than|under|below|over|above))"
)
_SENTENCE_END = re.compile(r"[.!?•|;](?:(?<=[•|;])|(?<!\b[a-z].)(?<!\bca.)(?<!approx.)\s)")
_EXTRAS = re.compile(r"\+ ?(?:\w+ )?(?:equity|bonus|commission|benefits|stock|super|vat)", re.I)
_ASIDE = re.compile(r"\([^()]*+\)")
# Where the words that describe a figure end, and something else is added to it.
_LABEL_END = re.compile(
    r"[-–] |[\n•|+,;:.()&/$€£0-9]|\b(?:plus|and|with|or|before|excl\w*|incl\w*|depend\w+|based"
    r"|und|zzgl|inkl|et|y|más|oraz|que|which|that|as|is|while|but)\b"
)
_OWNS_THE_FIGURE = re.compile(r"(?: \w+)? ?(?:(?:of|up to|von|bis zu|de|worth|at) (?:\w+ ){,2})")
_PER_PIECE = re.compile(
    r"(?:/| per )(?:[0-9]|(?:word|page|article|lecture|lesson|class|course|session|semester"
    r"|term|quarter|shift|night|visit|patient|case|sale|mile|km|load|stop|trip|delivery|room"
    r"|person|employee)s?\b)"
)


@lru_cache(maxsize=1024)  # an employer words all its adverts alike
def cue_before(before: str, is_large_range: bool) -> Cue:
    """The nearest cue in a `lead_in`; one in brackets counts only if there is no other."""
    found = list(_CUES.finditer(_ASIDE.sub(" ", before))) or list(_CUES.finditer(before))
    if _NEVER_PAY.search(before) and not (found and is_large_range):
        return Cue.NOT_PAY
    if not found:
        return Cue.NONE
    *others, nearest = (Cue[match.lastgroup or ""] for match in found)
    if nearest is Cue.NOT_PAY and is_large_range and others:
        # "The salary, before bonus, is $90k-$110k", but "a salary and a bonus of $20k-$30k".
        is_owned = _OWNS_THE_FIGURE.fullmatch(found[-1].string, found[-1].end())
        return Cue.NOT_PAY if is_owned else max(others)
    if nearest is Cue.PAY and others and others[-1] in {Cue.BASE, Cue.TOTAL}:
        return others[-1]  # "OTE salary"
    return nearest


@lru_cache(maxsize=1024)
def cue_after(after: str) -> Cue:
    """The cue in the few words that follow a figure: "$5M in revenue", "$90k base"."""
    after = after.lower()
    if _PER_PIECE.match(after):
        return Cue.NOT_PAY
    if after[:1] == "*" or is_open_ended(after):
        after = after[1:]
    label = " ".join(_LABEL_END.split(after, maxsplit=1)[0].split()[:5])
    found = _CUES.search(label)
    cue = Cue[found.lastgroup or ""] if found else Cue.NONE
    is_far = found and label.count(" ", 0, found.start()) > 2
    return Cue.NONE if is_far and cue is not Cue.NOT_PAY else cue


def is_open_ended(after: str) -> bool:
    """Whether a figure goes on as in "$150k+", rather than as in "$150k+ equity"."""
    return after.startswith("+") and not _EXTRAS.match(after)


def lead_in(text: str) -> str:
    """The end of `text` that introduces what follows: its last sentence, with any heading."""
    earlier, _, line = text.lower().rpartition("\n")
    *sentences, sentence = _SENTENCE_END.split(line)
    if not sentences and len(sentence.split()) <= 4 and not _CUES.search(sentence):
        heading = earlier.rstrip().rpartition("\n")[2]
        is_heading = heading.endswith(":") or (len(heading.split()) <= 6 and heading[-1:] != ".")
        if is_heading and _CUES.search(heading := _SENTENCE_END.split(heading)[-1]):
            return f"{heading}: {sentence}"
    return sentence
