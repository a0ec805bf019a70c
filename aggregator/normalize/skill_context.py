"""Tells Go, React and R from "go", "react" and "R&D", by the words around them."""

import re
from typing import NamedTuple

_REACH = 24
_ROLES = r"dev(?:eloper)?s?|engineer(?:s|ing)?|programmers?|architect|entwickler\w*|développeu\w+"
_JOINED = r"(?: ?[,/|+&;·•] ?(?:and |or |& )?| (?:and|or|and/or|und|oder|et|ou|y|o|i) | ?[()] ?)"

_NEVER_AFTER = re.compile(
    r"[&$'’]\w|\$|[- ](?:to[- ]market|live|getter|level|suite|forward|ahead|above|beyond|further)\b"
    r"|-(?:to|no|\d| )| ?& ?[A-Z]\b(?![+#])|/no\b|\.[A-Z]\.| 20\d\d| (?:semester|term|intern)",
    re.IGNORECASE,
)
_NEVER_BEFORE = re.compile(
    r"(?:\b(?:series|serie|class|grade|type|level|plan|part|vitamin|category|objective"
    r"|usb|to|we|you|contact|this|licen[cs]e|[ab] ?(?:,|/|&|or|and))[ -]?|\w[&'’.]|[°0-9])\Z",
    re.IGNORECASE,
)
_SKILL_AFTER = re.compile(
    rf"[ -](?:{_ROLES}|programming|language|development|code|codebase|(?:back|front)-?ends?"
    r"|framework|(?:micro)?services|applications?|apps?|components|experience|skills|expertise"
    r"|proficiency|software|stack|ecosystem|libraries|scripts?|kenntnisse|specialist|consultant"
    r"|expert|is (?:a (?:plus|must|bonus)|required|preferred|essential|our (?:main|primary)))\b",
    re.IGNORECASE,
)
_SKILL_BEFORE = re.compile(
    rf"\b(?:(?:{_ROLES}|analyst|scientist|back-?end|front-?end|stack|languages?|skills?|lead"
    r"|requirements)\W{1,3}"
    r"|(?:using|use|especially|preferably|ideally|modern|advanced|embedded|microsoft|ms|apache"
    r"|learn|know|write|writing|utili[sz]ing) )\Z",
    re.IGNORECASE,
)
# Seasons, towns and people follow these too, so they need some other sign of a skill.
_PREPOSITION = re.compile(r"\b(?:in|with|of|like|as|mit|avec|con) \Z", re.IGNORECASE)
_KNOW_HOW = re.compile(
    r"\b(?:exp[eé]ri[eê]n|expert|speciali|proficien|fluen|familiar|knowledge|understanding|command"
    r"|skill|background|comfortable|years \w+ \Z|writ|buil[dt]|develop|implement|cod(?:e|ing)"
    r"|programm(?:ed|ing)|software|language|framework|tool|backend|frontend|game|entwick"
    r"|conocimiento)|erfahrung|kenntnis",
    re.IGNORECASE,
)
_ROLE_AFTER = re.compile(r" (?:developer|programmer|engineer)s?\b", re.IGNORECASE)
# No tags themselves, but what is listed beside one is a skill.
COMPANIONS = frozenset({"word", "outlook", "powerpoint", "sas", "spss", "stata"})
_NEXT = re.compile(rf"{_JOINED}(\.?[\w+#]+(?:\.\w+)?)")
_PREVIOUS = re.compile(rf"(?<![\w.])(\.?[\w+#]++(?:\.\w++)?)(?:{_JOINED}| )\Z")
_NAME_GOES_ON = re.compile(r" [A-Z][a-z]|-(?!based)[a-z]")
# Where a capital can only mark a name: not at the start of a sentence, nor after a first name.
_MID_SENTENCE = re.compile(r"(?:\b[a-z]+ |[,(/] ?|: |e\.g\. )\Z")


class Word(NamedTuple):
    text: str
    start: int
    end: int
    spelling: str  # what `text[start:end]` is, in some case

    def surroundings(self) -> tuple[str, str]:
        text, start, end, _ = self
        return text[max(0, start - _REACH) : start], text[end : end + _REACH]


def reads_as_skill(word: Word, skills: frozenset[str], certain: int) -> bool:
    """`skills` are known spellings in lower case. The text names `certain` technical ones."""
    text, start, end, spelling = word
    before, after = word.surroundings()
    # In capitals it is another word ("SWIFT"), unless all around it is in capitals too.
    as_spelled = text[start:end] == spelling or (before + text[start:end] + after).isupper()
    is_letter = len(spelling) == 1
    is_alone = before[-1:] + after[:1] == "\n\n"
    is_listed = after[:1] in ",/)" or before.endswith((", ", "/"))
    is_lower_case = text[start].islower()
    if is_lower_case and not (is_listed or _ROLE_AFTER.match(after)):
        return False  # the everyday word, outside any list
    if is_letter and (after[:1].isdigit() or re.search(r"\w\(\Z", before)):
        return False  # "C1", "Acme(R)"
    if _NEVER_AFTER.match(after) or _NEVER_BEFORE.search(before, len(before) - 11):
        return False

    if as_spelled and not _NAME_GOES_ON.match(after):
        if certain >= 2 and not is_letter and (is_alone or _MID_SENTENCE.search(before)):
            return True
        if _SKILL_BEFORE.search(before):
            return True
        if _PREPOSITION.search(before) and (certain or _KNOW_HOW.search(_clause(text, start))):
            return True
    if as_spelled and _SKILL_AFTER.match(after):
        return True
    if is_lower_case and not is_letter and _ROLE_AFTER.match(after):
        return True
    if is_alone:  # an item of a list
        return not skills.isdisjoint(before.lower().split()[-1:] + after.lower().split()[:1])
    return is_beside(word, skills)


def _clause(text: str, end: int) -> str:
    return text[max(0, end - 2 * _REACH) : end].rpartition("\n")[2].rpartition(". ")[2]


def is_beside(word: Word, skills: frozenset[str]) -> bool:
    """Whether it is listed next to one of `skills`."""
    before, after = word.surroundings()
    following = _NEXT.match(after)
    if following and following[1].lower() in skills:
        return True
    previous = _PREVIOUS.search(before)
    if previous and previous[1].lower() in skills:
        return not (word.text[word.start].islower() and re.match(r" \w", after))
    return False
