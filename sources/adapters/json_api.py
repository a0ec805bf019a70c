"""Any JSON API, with its fields mapped in the config."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import structs

from sources.adapter import Adapter, Document, Page
from sources.durations import MINUTE
from sources.formats.documents import read_json
from sources.formats.item import Item
from sources.formats.values import places, salary, workplace
from sources.listing import SourceError
from sources.mapping import Fields
from sources.posting import Posting
from sources.service import Service

_OF_THE_RESPONSE = ("items", "next", "total")


def page(document: Document) -> Page:
    expressions = structs.asdict(document.fields or Fields())
    of_response = _reader({key: expressions.pop(key) for key in _OF_THE_RESPONSE})
    of_job = _reader(expressions)
    response = of_response(read_json(document.body).value)
    if not isinstance(response.get("items"), list):
        raise SourceError("the reply has no list of jobs where fields.items points")
    items = [of_job(item.value) for item in response.jobs("items")]
    return Page(items, next_url=response["next"], total=response.count("total"))


def _reader(expressions: dict[str, str]) -> Callable[[Any], Item]:
    import jmespath

    compiled = {key: jmespath.compile(text) for key, text in expressions.items() if text}

    def read(value: Any) -> Item:
        found = {}
        for key, expression in compiled.items():
            # A function such as join() fails on a job that lacks the field.
            with suppress(ValueError, TypeError):
                found[key] = expression.search(value)
        return Item(found)

    return read


def posting(item: Item, document: Document) -> Posting:
    return Posting(
        id=item.first("id", "url"),
        title=item["title"],
        url=item["url"],
        company=item["company"] or item["company.name"],
        location=places(item.texts("location")) or item["location.name"],
        description="\n".join(item.texts("description")),
        published_at=item.time("published_at"),
        expires_at=item.deadline("expires_at"),
        workplace=workplace(item["workplace"]),
        countries=item.words("countries"),
        salary=salary(item["salary_min"], item["salary_max"], item["currency"], item["period"]),
        salary_text=item["salary"],
        employment=", ".join(item.texts("employment")),
        tags=item.words("tags"),
    )


ADAPTER = Adapter(service=Service(every=30 * MINUTE, syndicates=True), page=page, posting=posting)
