"""What each result does to a delivery and to its channel. Pure decisions."""

from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from publisher.delivery import Delivery, Post
from publisher.keys import Stage
from publisher.outcomes import (
    Blocked,
    Failure,
    RateLimited,
    Rejected,
    Rewrite,
    Sent,
    Unknown,
    VaguelyRejected,
)
from publisher.pace import Meter, Timing
from publisher.settings import ChannelSettings

VAGUE_REFUSALS = 3  # in a row, after which the account is suspected and not the posts
STUBBORN = 3  # doubts about one post
RETRACTION_ATTEMPTS = 300  # about three days


class Move(Struct, frozen=True):
    to: Stage | None  # None forgets the delivery
    at: float
    delivery: Delivery
    meter: Meter
    # A post holds a slot in the gap and the daily cap until it is known not to exist.
    slot: Literal["take", "free", ""] = ""
    count: Literal["sent", "dropped", "retracted", ""] = ""


class Referee(NamedTuple):
    """Gives the move that follows each result, for one channel."""

    settings: ChannelSettings
    timing: Timing
    drops_repeats: bool
    finds: bool  # the service can tell whether a post exists
    deletes: bool

    def sending(self, delivery: Delivery, meter: Meter, post: Post, now: float) -> Move:
        delivery = replace(delivery, post=post, attempted_at=now)
        return Move(Stage.SENDING, 0, delivery, meter.charge(self.settings.price, now), "take")

    def sent(self, delivery: Delivery, meter: Meter, sent: Sent, now: float) -> Move:
        resume_at = now + sent.wait if sent.wait else 0
        meter = replace(
            meter, resume_at=resume_at, failures=0, refusals=0, error="", blocked_account=""
        )
        return replace(self.found(delivery, meter, sent, now), slot="take")

    def found(self, delivery: Delivery, meter: Meter, sent: Sent, now: float) -> Move:
        if now >= meter.resume_at and not meter.blocked_account:
            meter = replace(meter, error="")
        kept = self.deletes and sent.remote_id and delivery.job
        posted = Delivery(
            key=delivery.key,
            queued_at=delivery.queued_at,
            job=delivery.job,
            remote_id=sent.remote_id,
        )
        return Move(Stage.POSTED if kept else None, now, posted, meter, count="sent")

    def not_posted(self, delivery: Delivery, meter: Meter, now: float) -> Move:
        """Give back what `sending` took."""
        refund = self.settings.price if meter.spent_in(delivery.attempted_at) else 0
        return Move(Stage.READY, 0, delivery, meter.charge(-refund, now), "free")

    def failed(self, delivery: Delivery, meter: Meter, failure: Failure, now: float) -> Move:
        delivery = replace(delivery, reason=str(failure))
        if isinstance(failure, Unknown):
            return self.doubted(delivery, self._paused(meter, failure, now), now)
        move = self.not_posted(delivery, meter, now)
        vague = isinstance(failure, VaguelyRejected)
        if vague and meter.refusals >= VAGUE_REFUSALS:
            paused = self._paused(move.meter, Blocked(failure), now)
            # It stands back, so that another post gets to show which of the two is at fault.
            return replace(move, at=paused.resume_at + self.timing.blocked, meter=paused)
        if isinstance(failure, Rejected):
            meter = replace(move.meter, refusals=meter.refusals + vague)
            return replace(move, to=Stage.REJECTED, at=now, meter=meter)
        # A block may last days, and Bluesky would then sort a post dated today into the past.
        if isinstance(failure, Rewrite) or (
            isinstance(failure, Blocked) and not delivery.doubted_at
        ):
            delivery = replace(delivery, post=None)
        return replace(move, delivery=delivery, meter=self._paused(move.meter, failure, now))

    def doubted(self, delivery: Delivery, meter: Meter, now: float) -> Move:
        doubted_at = delivery.doubted_at or delivery.attempted_at
        delivery = replace(delivery, in_doubt=True, doubted_at=doubted_at)
        return replace(self.still_in_doubt(delivery, meter, now), slot="take")

    def still_in_doubt(self, delivery: Delivery, meter: Meter, now: float, wait: float = 0) -> Move:
        too_late = delivery.failures and delivery.is_stale(self.settings.max_age, now)
        if too_late or not (self.finds or self.drops_repeats):
            return Move(Stage.UNKNOWN, now, delivery, meter)
        first = self.timing.retry if self.drops_repeats else self.timing.look_up
        wait = max(wait, self.timing.back_off(first, delivery.failures))
        return Move(Stage.CHECKING, now + wait, _once_more(delivery), meter)

    def safe_to_resend(self, delivery: Delivery, meter: Meter, now: float) -> Move:
        move = self.not_posted(delivery, meter, now)
        if delivery.failures < STUBBORN:
            return move
        # The post itself may be what the service fails on, so it lets another go first.
        return replace(move, at=max(now, meter.resume_at) + self.timing.retry)

    def not_retracted(self, delivery: Delivery, meter: Meter, failure: Failure, now: float) -> Move:
        delivery = replace(delivery, reason=str(failure))
        if isinstance(failure, Rejected) or delivery.failures >= RETRACTION_ATTEMPTS:
            return Move(None, now, delivery, meter)
        wait = max(wait_of(failure), self.timing.back_off(self.timing.blocked, delivery.failures))
        meter = replace(meter, retract_at=now + max(wait_of(failure), self.timing.blocked))
        return Move(Stage.RETRACTING, now + wait, _once_more(delivery), meter)

    def _paused(self, meter: Meter, failure: Failure, now: float) -> Meter:
        blocked = isinstance(failure, Blocked)
        first = self.timing.blocked if blocked else self.timing.retry
        failures = meter.failures if blocked == bool(meter.blocked_account) else 0
        return replace(
            meter,
            resume_at=now + max(wait_of(failure), self.timing.back_off(first, failures)),
            failures=failures + 1,
            failed_at=now,
            error="" if isinstance(failure, RateLimited) else str(failure),
            blocked_account=self.settings.account if blocked else "",
        )


def wait_of(failure: Failure) -> float:
    return failure.wait if isinstance(failure, RateLimited) else 0


def _once_more(delivery: Delivery) -> Delivery:
    return replace(delivery, failures=delivery.failures + 1)
