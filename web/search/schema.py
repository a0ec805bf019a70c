"""A job as a tantivy document, and a query as a tantivy query: the two must agree."""

import zlib
from collections.abc import Iterable

import msgspec
import tantivy
from tantivy import FieldType, Occur

from aggregator.job import Job
from aggregator.query import searchable
from aggregator.query.tree import Age, And, Exact, Not, Or, Pay, Phrase, Prefix, Query
from web.paging import Cursor
from web.search.facets import FACETS, Facet

BUNDLE_JOINT = "\n"

_LAST_SECOND = 2**32 - 1


def facet_field(facet: Facet) -> str:
    return f"facet_{facet.name}"


def _schema() -> tantivy.Schema:
    fields = tantivy.SchemaBuilder()
    for name in searchable.TEXT_FIELDS:
        fields.add_text_field(name, tokenizer_name="whitespace")
    for name in ("ref", "terms", "currency"):
        fields.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for facet in FACETS:
        fields.add_text_field(
            facet_field(facet), fast=True, tokenizer_name="raw", index_option="basic"
        )
    for name in ("created_at", "low", "high"):
        fields.add_integer_field(name, fast=True)
    fields.add_unsigned_field("rank", fast=True)
    fields.add_bytes_field("row", stored=True)  # the job without its description
    return fields.build()


SCHEMA = _schema()


def rank(place: Cursor) -> int:
    """The order of results, as one number: tantivy sorts text twenty times more slowly.

    Jobs of one second are told apart by a checksum, which is the same in every process.
    """
    return min(max(place.created_at, 0), _LAST_SECOND) << 32 | zlib.crc32(place.ref.encode())


def document(job: Job) -> tantivy.Document:
    fields = tantivy.Document()
    for name in searchable.TEXT_FIELDS:
        fields.add_text(name, searchable.text(job, name))
    fields.add_text("ref", job.ref)
    for term in searchable.terms(job):
        fields.add_text("terms", term)
    for facet in FACETS:
        terms = facet.options_of(job)
        # A field with exactly one value for every job is counted ten times faster.
        for value in [BUNDLE_JOINT.join(terms)] if facet.bundled else terms:
            fields.add_text(facet_field(facet), value)
    if pay := searchable.yearly_pay(job):
        fields.add_text("currency", pay.currency)
        fields.add_integer("low", min(pay.low, 2**62))
        fields.add_integer("high", min(pay.high, 2**62))
    fields.add_integer("created_at", job.created_at)
    fields.add_unsigned("rank", rank(Cursor.at(job)))
    fields.add_bytes("row", msgspec.json.encode(msgspec.structs.replace(job, description="")))
    return fields


def translate(query: Query, now: float, among: tantivy.Query | None = None) -> tantivy.Query:
    """`among` narrows the search to a few jobs, and then only their text is read."""

    def convert(node: Query) -> tantivy.Query:
        match node:
            case Phrase() | Prefix():
                fields = [node.field] if node.field else searchable.TEXT_FIELDS
                return _joined(Occur.Should, [narrowed(_text(node, field)) for field in fields])
            case Exact():
                return having_any("terms", node.terms)
            case Pay():
                return both(having("currency", node.currency), _between(node.end, *node.bounds))
            case Age():
                return _between("created_at", *node.bounds(now))
            case Or():
                return _joined(Occur.Should, [convert(part) for part in node.parts])
            case Not():
                return convert(And((node,)))
            case And():
                wanted = [convert(part) for part in node.parts if not isinstance(part, Not)]
                unwanted = [convert(part.part) for part in node.parts if isinstance(part, Not)]
                # To tantivy, a query that only excludes matches nothing.
                return tantivy.Query.boolean_query(
                    [(Occur.Must, part) for part in wanted or [tantivy.Query.all_query()]]
                    + [(Occur.MustNot, part) for part in unwanted]
                )

    def narrowed(part: tantivy.Query) -> tantivy.Query:
        # Each part needs it: tantivy works out a union in full before it intersects it.
        return both(among, part) if among else part

    return narrowed(convert(query))


def older_than(place: Cursor) -> tantivy.Query:
    return tantivy.Query.range_query(
        SCHEMA, "rank", FieldType.Unsigned, None, rank(place), include_upper=False
    )


def having(field: str, term: str) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, field, term, "basic")


def having_any(field: str, terms: Iterable[str]) -> tantivy.Query:
    return _joined(Occur.Should, [having(field, term) for term in terms])


def both(first: tantivy.Query, second: tantivy.Query) -> tantivy.Query:
    return _joined(Occur.Must, [first, second])


def _text(query: Phrase | Prefix, field: str) -> tantivy.Query:
    if isinstance(query, Prefix):
        return tantivy.Query.fuzzy_term_query(SCHEMA, field, query.start, distance=0, prefix=True)
    if len(query.words) == 1:
        return having(field, query.words[0])
    return tantivy.Query.phrase_query(SCHEMA, field, list(query.words))


def _between(field: str, least: int, most: int) -> tantivy.Query:
    return tantivy.Query.range_query(SCHEMA, field, FieldType.Integer, least, most)


def _joined(occur: Occur, parts: list[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(occur, part) for part in parts])
