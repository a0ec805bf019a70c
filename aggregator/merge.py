"""One job from the copies of an opening."""

from collections.abc import Sequence
from typing import Any

from aggregator.job import Copy, Job


def merge(ref: str, copies: Sequence[Job]) -> Job:
    """The first copy's key and date, the employer's details, and the gaps filled from the rest."""
    if len(copies) == 1 and copies[0].ref == ref:
        return copies[0]
    ranked = sorted(copies, key=lambda copy: (not copy.direct, copy.ref != ref))
    lead = ranked[0]
    source, _, source_id = ref.partition(":")

    def first(field: str) -> Any:
        return next(filter(None, (getattr(copy, field) for copy in ranked)), getattr(lead, field))

    workplace = first("workplace")
    ends = [copy.expires_at for copy in copies if copy.direct == lead.direct]
    return Job(
        source=source,
        source_id=source_id,
        title=lead.title,
        company=first("company"),
        location=first("location"),
        url=lead.url,
        description=first("description"),
        created_at=min(copy.created_at for copy in copies),
        tags=list(dict.fromkeys(tag for copy in ranked for tag in copy.tags)),
        countries=first("countries"),
        workplace=workplace,
        remote_from=first("remote_from") if workplace == "remote" else [],
        salary=first("salary"),
        also=[Copy(c.source, c.url) for c in ranked if (c.source, c.url) != (source, lead.url)],
        expires_at=max(filter(None, ends)) if all(ends) else None,
        direct=lead.direct,
    )
