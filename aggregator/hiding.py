"""What the operator has taken down."""

from msgspec import Struct

from aggregator.identity import canonical_link, company_key
from aggregator.job import Job
from aggregator.store.client import Store
from aggregator.store.keys import Key

# This field changes with every `hide`, so that a write decided before it fails.
REVISION = "revision"


class Hidden(Struct, frozen=True):
    fields: dict[str, str]  # term -> the term that the operator gave

    def covers(self, job: Job) -> bool:
        if not self.fields:
            return False
        links = [job.url, *(copy.url for copy in job.also)]
        terms = [ref_term(job.ref), company_term(job.company), *map(link_term, links)]
        return any(term in self.fields for term in terms)


def ref_term(ref: str) -> str:
    return f"ref:{ref}"


def link_term(url: str) -> str:
    return f"link:{canonical_link(url)}"


def company_term(name: str) -> str:
    return f"company:{company_key(name)}"


async def read_hidden(store: Store) -> Hidden:
    return Hidden(await store.redis.hgetall(store.key(Key.HIDDEN)))
