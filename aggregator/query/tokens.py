"""A query's text, cut into operators, field names, words and phrases."""

import re
from typing import NamedTuple

from aggregator.query.errors import QueryError, shown
from aggregator.query.fields import EXAMPLES, suggestion
from aggregator.query.quantities import is_currency_code

# Phones and word processors curl quotation marks and lengthen dashes.
_QUOTES = '"“”„'
_PHRASE = re.compile(f"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]")
# An apostrophe opens a phrase only if another ends a word further on.
_SINGLE_QUOTED = re.compile(rf"['‘]([^(){_QUOTES}]+?)['’](?![^\s)])")
_WORD = re.compile(rf"[^\s(){_QUOTES}]+")
_SIGN = re.compile(rf"[()]|-(?=\S)|[–—−](?=[\w({_QUOTES}])")
_FIELD = re.compile(r"([A-Za-z][A-Za-z_]*):(?![:/])(?=(\S?))")
_WHOLE_NAME = re.compile(r"=[^\s)]")
_SPACE = re.compile(r"\s*")
_CODE = re.compile(r"\s+([A-Za-z]{3})(?![^\s)])")


class Token(NamedTuple):
    kind: str  # "word", "phrase", "field", "(", ")", "OR", "AND", "NOT" or "end"
    text: str
    position: int


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    index = 0
    while (space := _SPACE.match(text, index)) and (index := space.end()) < len(text):
        field = found[-1].text if found and found[-1].kind == "field" else None
        kind, value, end = _value(text, index, field) if field else _token(text, index)
        found.append(Token(kind, value, index + 1))
        index = end
    return [*found, Token("end", "", len(text) + 1)]


def _token(text: str, index: int) -> tuple[str, str, int]:
    if sign := _SIGN.match(text, index):
        return sign[0] if sign[0] in "()" else "NOT", sign[0], sign.end()
    if field := _FIELD.match(text, index):
        name, has_value = field[1].lower(), field[2] not in ("", ")")
        if name == "company" and _WHOLE_NAME.match(text, field.end()):
            return "field", "company=", field.end() + 1
        if name in EXAMPLES and field[2] == "-":
            hint = f"put it before the field, like -{EXAMPLES[name]}"
            raise QueryError("misplaced minus", hint, field.end() + 1)
        if name in EXAMPLES and has_value:
            return "field", name, field.end()
        if name in EXAMPLES:
            hint = f"put it right after the colon, like {EXAMPLES[name]}"
            raise QueryError(f"{name}: has no value", hint, field.end() + 1)
        if has_value:
            hint = suggestion(name, EXAMPLES) or f"the fields are {', '.join(EXAMPLES)}"
            raise QueryError(f"unknown field {shown(name)}", hint, index + 1)
    kind, value, end = _value(text, index, None)
    if kind == "word" and value == "-" and end == len(text):
        return "NOT", value, end
    return value if kind == "word" and value in ("OR", "AND", "NOT") else kind, value, end


def _value(text: str, index: int, field: str | None) -> tuple[str, str, int]:
    if text[index] == "(":
        return "(", "(", index + 1
    if phrase := _PHRASE.match(text, index) or _SINGLE_QUOTED.match(text, index):
        return "phrase", phrase[1], phrase.end()
    word = _WORD.match(text, index)
    if not word:
        raise QueryError("unclosed quotation mark", 'add a " where the phrase ends', index + 1)
    # In "salary:>=60k EUR" the code belongs to the amount; it is not a word to search for.
    code = _CODE.match(text, word.end()) if field == "salary" else None
    if code and word[0][-1] in "0123456789kKmM" and is_currency_code(code[1]):
        return "word", word[0] + code[1], code.end()
    return "word", word[0], word.end()
