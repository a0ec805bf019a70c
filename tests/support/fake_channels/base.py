"""What the fake services share: their posts, and ways to go wrong."""

import itertools
import json
import threading
import time
from collections import deque
from dataclasses import dataclass, field

import msgspec

from publisher.settings import ChannelSettings
from sources.durations import Duration
from tests.support.servers import Reply, WebServer

FAULTS = ("drop before", "drop after", "500 before", "500 after", "garble after", "429")


@dataclass
class Posted:
    id: str
    text: str
    body: dict
    key: str = ""
    at: float = field(default_factory=time.time)


class FakeService(WebServer):
    """`faults` holds what happens to the next attempts to post: a Reply, or one of FAULTS, where
    "after" means that the post is made first. `on_post` is called before each attempt, and may
    return a fault too. With `revoked`, the credentials are refused.
    """

    type: str
    retry_after = 0.05

    def __init__(self):
        super().__init__()
        self.posts = []
        self.deleted = []
        self.attempts = []
        self.faults = deque()
        self.on_post = lambda request: None
        self.revoked = False
        self._ids = itertools.count(1001)
        self._lock = threading.Lock()

    @property
    def texts(self):
        return [post.text for post in self.posts]

    def table(self, **keys):
        return {"name": self.type, "type": self.type, **self.credentials(), **keys}

    def toml(self, **keys):
        lines = [f"{key} = {json.dumps(value)}" for key, value in self.table(**keys).items()]
        return "\n".join(["", "[[channels]]", *lines, ""])

    def settings(self, **keys):
        """With no gap and no daily cap, unless `keys` gives them."""
        table = self.table(**{"min_gap": "0s", "max_per_day": None} | keys)
        return msgspec.convert(
            table, ChannelSettings, dec_hook=lambda _, text: Duration.parse(text)
        )

    def answer(self, request):
        self.requests.append(request)
        if len(request.body) < int(request.headers.get("Content-Length", 0)):
            return None  # the sender died halfway
        if request.path in self.routes:
            route = self.routes[request.path]
            return route(request) if callable(route) else route
        fault = None
        if self.is_post(request):
            self.attempts.append(request)
            fault = self.on_post(request) or (self.faults.popleft() if self.faults else None)
        if isinstance(fault, Reply):
            return fault
        if fault == "429":
            return self.rate_limited()
        with self._lock:
            reply = None if fault and fault.endswith("before") else self.serve(request)
        if not fault:
            return reply or Reply("not found", 404)
        broken = {"500": Reply("<html>Bad gateway</html>", 502), "garble": Reply("<html>")}
        return broken.get(fault.split()[0])

    def is_post(self, request):
        return request.method == "POST"

    def add(self, text, body, key=""):
        self.posts.append(Posted(str(next(self._ids)), text, body, key))
        return self.posts[-1]

    def remove(self, id):
        found = [post for post in self.posts if id in (post.id, post.key)]
        self.posts = [post for post in self.posts if post not in found]
        self.deleted += found
        return bool(found)
