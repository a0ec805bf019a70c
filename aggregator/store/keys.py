"""The aggregator's key names. Lua scripts see each as `key.<lower-case member name>`."""

from enum import StrEnum


class Key(StrEnum):
    FORMAT = "format"  # string: the version of this layout
    JOB = "job:"  # + SOURCE:ID, string: the job as JSON
    JOBS = "jobs"  # sorted set: keys of open jobs by created_at
    NEW = "jobs:new"  # list: keys waiting to be announced, oldest at the head
    WAITING = "jobs:waiting"  # sorted set: the refs in jobs:new, by when they were queued
    OVERFLOW = "jobs:overflow"  # counter: announcements dropped because jobs:new was full
    ENDING = "jobs:ending"  # sorted set: refs by expires_at
    CLOSED = "jobs:closed"  # hash: ref -> "employer" if its own board closed it, else "ended"
    COPIES = "jobs:copies"  # hash: ref -> the jobs that were merged into it, as JSON
    SHARERS = "jobs:sharers"  # hash: ref -> the sources of those jobs, between spaces
    DAILY = "jobs:daily"  # hash: ISO date -> how many jobs were posted, for 90 days
    HIDDEN = "hidden"  # hash: ref, link or company -> the `hide` that covers it
    STASH = "hidden:jobs"  # hash: ref -> the copies of a hidden job, for `unhide`
    SEEN = "seen:"  # + SOURCE, hash: id -> ledger entry
    MARKS = "marks"  # hash: identity mark -> the sightings that bear it
    CHANGES = "changes"  # stream: one entry per write
    SOURCES = "sources"  # hash: name -> state
    DUE = "sources:due"  # sorted set: names by next fetch
    CUT = "sources:cut"  # sorted set: names by the date of their newest job that `keep` cut
    NAMED = "sources:named"  # sorted set: names by when a running config last had them
    OWNERS = "sources:owners"  # hash: name -> the token of whoever is fetching it
    LEASES = "sources:leases"  # sorted set: names by the end of that lease
    HOST = "host:"  # + HOST, expiring string: when the next request may start
    KEEPS = "daemons:keep"  # sorted set: "KEEP TOKEN" of running daemons by last sign of life
