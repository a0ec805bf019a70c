"""Which postings are one opening. `docs/duplicates.md` has the rules in prose."""

from aggregator.identity.judge import find_opening
from aggregator.identity.links import canonical_link, shared_links
from aggregator.identity.names import company_key
from aggregator.identity.sighting import Sighting, sight

__all__ = ["Sighting", "canonical_link", "company_key", "find_opening", "shared_links", "sight"]
