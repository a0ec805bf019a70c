"""Jobs submitted by hand. They take the same way to the board as fetched ones."""

from aggregator.fetching.plan import Plan, agreed_keep
from aggregator.identity import canonical_link
from aggregator.ingest import Intake, Rules, ingest
from aggregator.ledger import Visit, decode_entry, digest
from aggregator.store.client import Store
from aggregator.store.keys import Key
from sources.durations import DAY
from sources.listing import Listing, Validators
from sources.posting import Posting
from sources.service import Service
from sources.settings import RESERVED_NAME

MANUAL = RESERVED_NAME
SUBMISSIONS = Service(every=0, syndicates=True, lifetime=30 * DAY)


def manual_id(url: str) -> str:
    """One link is one job, so submitting it again edits it."""
    return digest(canonical_link(url))[:10]


async def submit(store: Store, plan: Plan, posting: Posting, now: int) -> tuple[str, str]:
    """List and announce `posting`, whatever the filters. Returns its ref, and what happened."""
    ledger = store.key(Key.SEEN, MANUAL)
    earlier = await store.redis.hget(ledger, posting.id)
    if earlier and decode_entry(earlier).has_ended(now):
        await store.redis.hdel(ledger, posting.id)  # posting it again gives it another term
    # Earlier submissions count as having left a window: they run their term and are forgotten.
    visit = Visit(source=MANUAL, service=SUBMISSIONS, now=now, previous=now)
    rules = Rules(normalize=plan.normalize, keep=await agreed_keep(store, plan.keep, now))
    listing = Listing(validators=Validators(), postings=[posting])
    tally = await ingest(Intake(store, listing, visit, rules))
    ref = decode_entry(await store.redis.hget(ledger, posting.id)).opening
    if tally.announced:
        return ref, "Listed, and queued to be announced."
    if await store.redis.hexists(store.key(Key.STASH), ref):
        return ref, "Not listed: it is hidden. `jobwire unhide` lifts that."
    if ref == visit.ref(posting.id):
        return ref, "Submitted before, so it was updated and is not announced again."
    return (
        ref,
        "This opening is already known, so it is not announced. `jobwire announce` does that.",
    )
