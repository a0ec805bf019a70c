"""Text to tree.

query = all ("OR" all)*
all   = unit ("AND"? unit)*
unit  = ("-" | "NOT")* [FIELD ":"] (WORD | '"' PHRASE '"' | "(" query ")")
"""

from functools import lru_cache

from aggregator.query.errors import BadValue, QueryError
from aggregator.query.fields import read_term
from aggregator.query.tokens import Token, tokens
from aggregator.query.tree import EVERYTHING, Query, all_of, any_of, negated

MAX_LENGTH = 4000
MAX_DEPTH = 20


@lru_cache(maxsize=1024)
def parse(text: str) -> Query:
    if len(text) > MAX_LENGTH:
        hint = f"the limit is {MAX_LENGTH:,} characters"
        raise QueryError("the query is too long", hint, MAX_LENGTH + 1)
    return _Parser(tokens(text)).whole()


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._waiting = tokens[::-1]
        self._depth = 0

    @property
    def _next(self) -> Token:
        return self._waiting[-1]

    def _take(self, kind: str) -> Token | None:
        return self._waiting.pop() if self._next.kind == kind else None

    def whole(self) -> Query:
        if self._next.kind == "end":
            return EVERYTHING
        query = self._alternatives(None)
        if stray := self._take(")"):
            raise QueryError('unmatched ")"', 'remove it, or add a "(" before it', stray.position)
        return query

    def _alternatives(self, field: str | None) -> Query:
        parts = [self._conjunction(field)]
        while self._take("OR"):
            parts.append(self._conjunction(field))
        return any_of(*parts)

    def _conjunction(self, field: str | None) -> Query:
        start = self._next
        parts = [self._unit(field)]
        while self._next.kind not in ("OR", ")", "end"):
            self._take("AND")
            parts.append(self._unit(field))
        query = all_of(*parts)
        if query == EVERYTHING:
            raise _nothing_to_find(start)
        return query

    def _unit(self, field: str | None) -> Query:
        """Mere punctuation, like the dash in a pasted title, comes back as `EVERYTHING`."""
        start = self._next
        negations = 0
        while self._take("NOT"):
            negations += 1
        if named := self._take("field"):
            field = named.text
        query = self._group(field) if self._next.kind == "(" else self._term(field)
        if query == EVERYTHING and (negations or named):
            raise _nothing_to_find(start)
        return negated(query) if negations % 2 else query

    def _group(self, field: str | None) -> Query:
        opening = self._waiting.pop()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            hint = f"the limit is {MAX_DEPTH} levels"
            raise QueryError("parentheses nest too deeply", hint, opening.position)
        query = EVERYTHING if self._next.kind == "end" else self._alternatives(field)
        if not self._take(")"):
            raise QueryError('unclosed "("', 'add a ")" where the group ends', opening.position)
        self._depth -= 1
        return query

    def _term(self, field: str | None) -> Query:
        token = self._waiting.pop()
        if token.kind in ("OR", "AND"):
            hint = f'put one on each side, or search for the word with "{token.kind}" in quotes'
            raise QueryError(f"{token.kind} lacks a term before it", hint, token.position)
        if token.kind not in ("word", "phrase"):
            hint = "add a word, or remove what comes just before"
            raise QueryError("a term is missing", hint, token.position)
        try:
            return read_term(field, token.text, quoted=token.kind == "phrase")
        except BadValue as bad:
            raise QueryError(bad.problem, bad.hint, token.position) from None


def _nothing_to_find(token: Token) -> QueryError:
    return QueryError("nothing to search for", "punctuation alone finds nothing", token.position)
