"""How much one search may ask of the index, which anybody can reach."""

from aggregator.query.tree import And, Not, Or, Phrase, Prefix, Query
from web.paging import BadRequest

MAX_WORDS = 300
MAX_WILDCARDS = 20


def check_cost(query: Query) -> None:
    leaves = _leaves(query)
    if sum(len(leaf.words) if isinstance(leaf, Phrase) else 1 for leaf in leaves) > MAX_WORDS:
        raise BadRequest(f"the search is too long; the limit is {MAX_WORDS} words")
    if sum(isinstance(leaf, Prefix) for leaf in leaves) > MAX_WILDCARDS:
        raise BadRequest(f"too many words end in *; the limit is {MAX_WILDCARDS}")


def _leaves(query: Query) -> list[Query]:
    if isinstance(query, And | Or):
        return [leaf for part in query.parts for leaf in _leaves(part)]
    return _leaves(query.part) if isinstance(query, Not) else [query]
