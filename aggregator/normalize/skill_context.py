"""Tells Go, React and R from "go", "react" and "R&D", by the words around them."""

import re

_REACH = 40
_ROLES = r"developers?|devs?|engineers?|engineering|programmers?|entwickler\w*|d[ée]veloppeu\w+|architect"
_JOINED = r"(?: ?[,/|+&;·•] ?(?:and |or |& )?| (?:and|or|and/or|und|oder|et|ou|y|o|i) | ?[()] ?)"

_NEVER_AFTER = re.compile(
    r"[&$'’]\w|\$|[- ](?:to[- ]market|live|getter|level|suite|forward|ahead|above|beyond|further)\b"
    r"|-(?:to|no|\d)| ?& ?[DB]\b|/no\b|\.[A-Z]\.| 20\d\d| (?:semester|term|intern)",
    re.IGNORECASE,
)
_NEVER_BEFORE = re.compile(
    r"(?:\b(?:series|serie|class|grade|type|level|plan|part|vitamin|category|objective|usb|the|to|we|you"
    r"|licen[cs]e|klasse|[ab] ?(?:,|/|&|or|and))[ -]?|[\w][&'’.]|[°(](?<=°))\Z",
    re.IGNORECASE,
)
_SKILL_AFTER = re.compile(
    rf"[ -](?:{_ROLES}|programming|language|development|code|codebase|back-?end|front-?end|framework"
    r"|(?:micro)?services|applications?|apps?|components|experience|skills|expertise|proficiency"
    r"|software|stack|ecosystem|libraries|scripts?|kenntnisse)\b",
    re.IGNORECASE,
)
_SKILL_BEFORE = re.compile(
    rf"\b(?:(?:{_ROLES}|back-?end|front-?end|stack|languages?|skills?|lead)\W{{1,3}}"
    r"|(?:in|with|using|use|of|like|as|mit|avec|con|especially|preferably|ideally|modern|advanced"
    r"|embedded|microsoft|ms|apache|learn|write|writing) )\Z",
    re.IGNORECASE,
)
_NEXT = re.compile(rf"{_JOINED}(\.?[\w+#]+(?:\.\w+)?)")
_PREVIOUS = re.compile(rf"(\.?[\w+#]+(?:\.\w+)?){_JOINED}\Z")
_NAME_GOES_ON = re.compile(r" [A-Z][a-z]|-[a-z]")


def reads_as_skill(text: str, start: int, end: int, spelling: str, skills: frozenset[str]) -> bool:
    """Whether `text[start:end]`, which is `spelling` in some case, is meant as the skill."""
    lead = max(0, start - _REACH)
    as_spelled = text[start:end] in {spelling, spelling.upper()}
    following = _NEXT.match(text, end)
    if not as_spelled and not following and text[max(0, start - 2) : start].strip().isalpha():
        return False  # the everyday word, in the middle of a sentence
    if _NEVER_AFTER.match(text, end) or _NEVER_BEFORE.search(text, max(0, start - 10), start):
        return False
    if text[end : end + 1].isdigit() and len(spelling) == 1:
        return False
    if following and following[1].lower() in skills:
        return True
    if as_spelled and _SKILL_AFTER.match(text, end):
        return True
    previous = _PREVIOUS.search(text, max(0, start - 24), start)
    if previous and previous[1].lower() in skills:
        return as_spelled or not re.match(r" \w", text[end : end + 2])
    return (
        as_spelled
        and not _NAME_GOES_ON.match(text, end)
        and bool(_SKILL_BEFORE.search(text, lead, start))
    )
