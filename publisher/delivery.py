"""One announcement on its way to one channel."""

import secrets
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from aggregator.job import Job


class Post(Struct, frozen=True):
    """What is sent. It is stored first, so that a second attempt sends the very same."""

    text: str
    body: dict[str, Any] = {}


class Delivery(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Carries all that its post needs, since the job may be pruned while it waits."""

    key: str  # the same on every attempt, for services that drop repeats
    queued_at: float
    job: Job | None = None
    notice: str = ""  # a message to the operator, in place of a job
    resent: bool = False  # by the operator, who overrules the link check
    post: Post | None = None
    doubted_at: float | None = None  # the start of the first attempt with an unknown result
    in_doubt: bool = False
    attempted_at: float = 0
    failures: int = 0
    remote_id: str = ""
    reason: str = ""  # of the last failure

    @classmethod
    def of(cls, now: float, job: Job | None = None, notice: str = "") -> Self:
        brief = job and replace(job, description="")
        return cls(key=secrets.token_hex(12), queued_at=now, job=brief, notice=notice)

    def is_stale(self, max_age: float, now: float) -> bool:
        return now > self.queued_at + max_age

    @property
    def label(self) -> str:
        return self.job.ref if self.job else "a notice"


decode_delivery = msgspec.json.Decoder(Delivery).decode


def ref_of(delivery_id: str) -> str:
    return delivery_id.rpartition(" ")[0]
