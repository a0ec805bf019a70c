"""When a channel may do what. Pure decisions on what the store holds."""

import math
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from publisher.keys import Stage
from publisher.quiet import QuietHours
from publisher.settings import ChannelSettings
from sources.durations import DAY, MINUTE

WORK = (Stage.SENDING, Stage.CHECKING, Stage.RETRACTING, Stage.READY)  # most urgent first
_POSTS_PER_PAGE = 30


class Timing(NamedTuple):
    """In seconds. The first four are short enough for `publish` to wait them out."""

    lease: float = 9  # renewed while its holder lives
    look_up: float = 8  # for a post to show on its timeline
    retry: float = 1  # doubles with each failure in a row
    blocked: float = 5  # likewise
    link_check: float = 5  # after which a link passes for alive
    longest_pause: float = 15 * MINUTE
    patience: float = 10  # the longest wait that `publish` sits through

    def back_off(self, first: float, failures: int) -> float:
        return min(first * 2.0 ** min(failures, 30), self.longest_pause)


class Meter(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A channel's health and spending. Only the holder of its lease writes it."""

    resume_at: float = 0  # of posting
    retract_at: float = 0  # deleting has limits of its own
    failures: int = 0  # in a row
    refusals: int = 0  # vague ones in a row
    error: str = ""
    failed_at: float = 0
    blocked_account: str = ""  # the settings' `account` at the time, while it is blocked
    month: str = ""
    spent: float = 0

    def spent_in(self, now: float) -> float:
        return self.spent if self.month == _month(now) else 0

    def charge(self, dollars: float, now: float) -> Self:
        spent = max(0, round(self.spent_in(now) + dollars, 6))
        return replace(self, month=_month(now), spent=spent)


class Snapshot(Struct, kw_only=True):
    turn: int  # counts settled claims; a claim is good only on the turn that it was decided on
    leased_for: float
    meter: Meter
    due: dict[Stage, float]  # the earliest work at each stage that has any
    last_post_at: float
    capping_post_at: float  # of the post that must be a day old before the next may go


def next_post(snapshot: Snapshot, settings: ChannelSettings, now: float) -> tuple[float, str]:
    """When the channel may next post, and the limit that says so."""
    meter = snapshot.meter
    # No pause lasts over a day, so one that ends later is from before the clock was set back.
    resume_at = meter.resume_at if meter.resume_at < now + DAY + MINUTE else 0
    if meter.blocked_account not in ("", settings.account):
        # New credentials are worth trying soon. Not at once: two daemons that disagree on them
        # would take turns without rest.
        resume_at = min(resume_at, meter.failed_at + 2)
    limits = [
        (now, ""),
        (resume_at, "failures" if meter.error else "the service's rate limit"),
        (snapshot.last_post_at + settings.min_gap, "min_gap"),
        (snapshot.capping_post_at + DAY, "max_per_day"),
    ]
    if settings.budget is not None and meter.charge(settings.price, now).spent > settings.budget:
        limits.append((_next_month(now), "monthly_budget"))
    at, limit = max(limits)
    if settings.quiet_hours:
        over_at = QuietHours.parse(settings.quiet_hours, settings.timezone).over_at(at)
        if over_at > at:
            return over_at, "quiet_hours"
    return at, limit


def next_task(
    snapshot: Snapshot,
    settings: ChannelSettings,
    timing: Timing,
    now: float,
    stages: Collection[Stage] = WORK,
) -> tuple[Stage, float]:
    """Which of `stages` to work on next, and the seconds until then: infinite with no work."""
    post_at = next_post(snapshot, settings, now)[0]
    if Stage.CHECKING in snapshot.due:
        # Slow down, so that the post in doubt is still on its timeline's first page when we look.
        post_at = max(post_at, snapshot.last_post_at + timing.look_up / _POSTS_PER_PAGE)
    allowed_at = {Stage.READY: post_at, Stage.RETRACTING: snapshot.meter.retract_at}
    waits = {
        stage: max(snapshot.due.get(stage, math.inf), allowed_at.get(stage, now), now) - now
        for stage in WORK
        if stage in stages
    }
    return min(waits.items(), key=lambda item: item[1])


def _month(now: float) -> str:
    return f"{datetime.fromtimestamp(now, UTC):%Y-%m}"


def _next_month(now: float) -> float:
    later = datetime.fromtimestamp(now, UTC).replace(day=28) + timedelta(days=4)
    return datetime(later.year, later.month, 1, tzinfo=UTC).timestamp()
