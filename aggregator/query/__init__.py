"""The one language for filters, search and feeds. `docs/queries.md` is its manual."""

from aggregator.query.errors import QueryError
from aggregator.query.matcher import matcher, matches
from aggregator.query.parser import parse
from aggregator.query.tree import Query

__all__ = ["Query", "QueryError", "matcher", "matches", "parse"]
