"""The five ways in which a call to a service can end: `Sent`, or one of four failures."""

from typing import NamedTuple


class Sent(NamedTuple):
    remote_id: str = ""  # what it takes to delete the post
    wait: float = 0  # seconds until the service's rate limit allows another


class Failure(Exception):
    """Its text is the reason, for the operator."""


class Retry(Failure):
    """Certainly not done, and worth another try."""


class RateLimited(Retry):
    def __init__(self, wait: float) -> None:
        super().__init__("rate limited")
        self.wait = wait


class Rewrite(Retry):
    """Refused for something that the post will not have when it is written afresh."""


class Rejected(Failure):
    """This post is bad; others may be fine."""


class VaguelyRejected(Rejected):
    """Refused in words that could as well mean trouble with the account."""


class Blocked(Failure):
    """Nothing will work until credentials, money or the target are put right."""


class Unknown(Failure):
    """It may or may not have been done."""
