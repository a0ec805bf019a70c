"""The reader who is logged in, as templates see them."""

import hmac
from collections.abc import Callable
from typing import NamedTuple

from aggregator.readers.errors import Refused
from aggregator.readers.logins import Reader
from aggregator.readers.topics import Topic


class Choice(NamedTuple):
    topic: Topic
    is_followed: bool


class Viewer:
    def __init__(self, reader: Reader, token: str) -> None:
        self.id = reader.id
        self.username = reader.username
        self.interests = reader.interests
        # Goes in every form. Another site can't know it, and it doesn't give the token away.
        self.csrf = hmac.digest(token.encode(), b"csrf", "sha256").hex()

    def search(self, query: str) -> Choice | None:
        """None if it can't be followed."""
        return self._choice(Topic.search, query)

    def company(self, name: str) -> Choice | None:
        return self._choice(Topic.company, name)

    def _choice(self, read: Callable[[str], Topic], text: str) -> Choice | None:
        try:
            topic = read(text)
        except Refused:
            return None
        return Choice(topic, topic.id in self.interests)
