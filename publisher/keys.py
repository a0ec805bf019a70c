"""The publisher's key names. A delivery's id is its ref, a space and a random word."""

from enum import StrEnum


class PublisherKey(StrEnum):
    ROSTER = "outbox:channels"  # hash: channel -> its filter, and when a config last had it
    NOTICED = "outbox:notices"  # sorted set: notices by when they were last raised
    # Each of these is followed by the channel's name.
    QUEUED = "outbox:queued:"  # hash: ref -> a delivery that waits in a lane, as JSON
    AGES = "outbox:ages:"  # sorted set: those refs by when they were queued
    LANE_OF = "outbox:lane-of:"  # hash: ref -> its lane
    LANE = "outbox:lane:"  # + :LANE, list: one company's refs, oldest at the head
    RING = "outbox:ring:"  # list: the lanes with work, next at the head
    WAKE = "outbox:wake:"  # list: up to 64 tokens that idle publishers block on
    RECORDS = "outbox:records:"  # hash: id -> a delivery that has left its lane, as JSON
    STAGE = "outbox:stage:"  # + :STAGE, sorted set: the ids at that Stage
    RECENT = "outbox:recent:"  # sorted set: ids of the last day's posts by time, for the pace
    STATE = "outbox:state:"  # hash: the lease, the lane last served, the meter, the counters
    LOGIN = "outbox:login:"  # expiring string: a session or account id; left out of backups


LOGIN_PREFIX = PublisherKey.LOGIN.value


class Stage(StrEnum):
    """Where a delivery is, once it has left its lane."""

    # Work, scored by when it is due.
    READY = "ready"  # to be sent
    SENDING = "sending"  # on its way, unless its publisher has died
    CHECKING = "checking"  # may have been posted: to be found out
    RETRACTING = "retracting"  # to be deleted
    # At rest, scored by when it got there.
    POSTED = "posted"
    REJECTED = "rejected"
    EXPIRED = "expired"
    UNKNOWN = "unknown"  # may have been posted, and there is no way to find out
