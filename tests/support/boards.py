"""Many made-up feeds on one server, to which jobs can be added."""

import itertools
import time
from collections import defaultdict
from functools import partial

from tests.support.servers import WebServer


class Boards(WebServer):
    def __init__(self, count):
        super().__init__()
        self.names = [f"board-{n}" for n in range(count)]
        self.fetched_at = defaultdict(list)
        self._items = defaultdict(list)
        self._ids = itertools.count(1)
        for name in self.names:
            self.routes[f"/{name}"] = partial(self._feed, name)
            self.add(name)

    def add(self, name, description="A job."):
        """Returns the new job's ref, and its title, which no other title contains."""
        id = str(next(self._ids))
        item = {"id": id, "title": f"Role {id}x", "url": f"https://jobs.example/{name}/{id}"}
        self._items[name] = [item | {"content_text": description}, *self._items[name]]
        return f"{name}:{id}", item["title"]

    def toml(self, every="1h"):
        table = '[[sources]]\nname = "{0}"\ntype = "feed"\nurl = "{1}/{0}"\nevery = "{2}"\n'
        return "".join(table.format(name, self.url, every) for name in self.names)

    def _feed(self, name, _):
        self.fetched_at[name].append(time.time())
        return {"version": "https://jsonfeed.org/version/1.1", "items": self._items[name]}
