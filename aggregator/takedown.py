"""`hide` and `unhide`. A hidden job is set aside and kept up to date, so that it can come back."""

import secrets

from aggregator.hiding import REVISION, Hidden, company_term, link_term, read_hidden, ref_term
from aggregator.identity import company_key
from aggregator.job import Job
from aggregator.ledger import decode_entry
from aggregator.merge import merge
from aggregator.openings import Openings, decode_copies, edit_openings
from aggregator.store.client import Store
from aggregator.store.jobs import newest_jobs, open_jobs, waiting_jobs
from aggregator.store.keys import Key
from aggregator.store.write import Write
from sources.addresses import origin

FORMS = "SOURCE:ID, a job's URL, or company:NAME"


class UnknownTarget(ValueError):
    pass


async def hide(store: Store, what: str, now: int) -> list[Job]:
    """Hide `what` from now on, and return the stored jobs that it took down."""
    term = await _term(store, what)
    key = store.key(Key.HIDDEN)
    # First the rule, so that nothing it covers can be stored behind the search below.
    await store.redis.hset(key, mapping={term: term, REVISION: secrets.token_hex(8)})
    found = {job.ref: job for job in await _covered(store, term)}
    merged = await store.redis.hmget(store.key(Key.COPIES), list(found)) if found else []
    copies = [copy.ref for text in merged if text for copy in decode_copies(text)]
    for ref in [*found, *copies]:
        # A copy under another link or name stays hidden even once it stands alone.
        await store.redis.hsetnx(key, ref_term(ref), term)
    await edit_openings(store, list(found), Openings.touch, now)
    if not found:
        # A pruned job may still have posts to take down.
        write = Write(store)
        write.remove(term, "hidden")
        await write.commit()
    return list(found.values())


async def unhide(store: Store, what: str, now: int) -> list[Job]:
    """Lift the rule, and return the jobs that came back."""
    term = await _term(store, what)
    rules = (await read_hidden(store)).fields
    if term not in rules:
        given = ", ".join(sorted(_as_typed(rule) for rule in rules if rules[rule] == rule))
        raise UnknownTarget(f"{what} is not hidden by that name. Hidden are: {given or 'none'}")
    if rules[term] != term:
        rule = _as_typed(rules[term])
        raise UnknownTarget(f"{what} was hidden along with {rule}; unhide that instead")
    key = store.key(Key.HIDDEN)
    await store.redis.hdel(key, *(field for field, cause in rules.items() if cause == term))
    await store.redis.hset(key, REVISION, secrets.token_hex(8))

    stash = await store.redis.hgetall(store.key(Key.STASH))
    await edit_openings(store, list(stash), Openings.touch, now)
    still_hidden = set(await store.redis.hkeys(store.key(Key.STASH)))
    return [merge(ref, decode_copies(stash[ref])) for ref in stash.keys() - still_hidden]


async def _covered(store: Store, term: str) -> list[Job]:
    rule = Hidden({term: term})
    if term.startswith("ref:"):
        shown = await open_jobs(store, [_as_typed(term)])
    else:
        shown = [job async for job in newest_jobs(store) if rule.covers(job)]
    return [*shown, *filter(rule.covers, await waiting_jobs(store))]


def _as_typed(term: str) -> str:
    return term.partition(":")[2] if term.startswith(("ref:", "link:")) else term


async def _term(store: Store, what: str) -> str:
    what = what.strip()
    head, _, rest = what.partition(":")
    if origin(what):
        return link_term(what)
    if head.lower() == "company" and company_key(rest):
        return company_term(rest)
    term = ref_term(what)
    cause = await store.redis.hget(store.key(Key.HIDDEN), term)
    if cause == term or await store.redis.exists(store.key(Key.JOB, what)):
        return term
    if entry := await store.redis.hget(store.key(Key.SEEN, head), rest):
        return ref_term(decode_entry(entry).opening)
    if cause:
        return term
    raise UnknownTarget(f'no job "{what}" has been seen. Give {FORMS}; `list` shows the ids.')
