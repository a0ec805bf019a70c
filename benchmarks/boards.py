"""Many feeds on loopback, served from memory by a thread that costs the clients little CPU."""

import asyncio
import random
import threading
import time
from collections import defaultdict
from contextlib import suppress

import uvloop

from benchmarks.adverts import Adverts, rss
from sources.durations import DAY


class Boards:
    """Feed N is at `urls[N]`. Those in `hanging` never answer, and those in `failing` give 500."""

    def __init__(self, count, jobs=100, adverts=None):
        self.etags = True
        self.hanging, self.failing = set(), set()
        self.requests = defaultdict(list)  # feed -> the times it was asked
        self.bodies_sent = 0
        self._adverts = adverts or Adverts()
        self._version = 0
        self._loop = uvloop.new_event_loop()
        listen = asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=4096)
        port = self._loop.run_until_complete(listen).sockets[0].getsockname()[1]
        self._site = f"http://127.0.0.1:{port}"
        self.urls = [f"{self._site}/{feed}" for feed in range(count)]

        now, chance = time.time(), random.Random(1)
        self._items = []
        for feed in range(count):
            dates = sorted((now - chance.uniform(1, 30) * DAY for _ in range(jobs)), reverse=True)
            self._items.append([self._item(feed, n, at) for n, at in enumerate(dates)])
        self._bodies = [rss(items) for items in self._items]
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    @property
    def size(self):
        return sum(map(len, self._bodies))

    def add_a_job_to_each(self):
        self._version += 1
        for feed, items in enumerate(self._items):
            items[:] = [self._item(feed, f"new{self._version}", time.time()), *items[:-1]]
            self._bodies[feed] = rss(items)

    def config(self, keys=""):
        table = '[[sources]]\nname = "feed{}"\ntype = "feed"\nurl = "{}"\n{}\n'
        return "".join(table.format(feed, url, keys) for feed, url in enumerate(self.urls))

    def _item(self, feed, id, at):
        return self._adverts.item(self._site, f"{feed}-{id}", at)

    async def _serve(self, reader, writer):
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            while True:
                request = await reader.readuntil(b"\r\n\r\n")
                writer.writelines(self._answer(request))
                await writer.drain()
        writer.close()

    def _answer(self, request):
        path = request.split()[1][1:]
        if not path.isdigit():
            return [b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"]  # a job's page
        feed, etag = int(path), b'"v%d"' % self._version
        self.requests[feed].append(time.monotonic())
        if feed in self.hanging:
            return []
        if feed in self.failing:
            return [b"HTTP/1.1 500 Failing\r\nContent-Length: 0\r\n\r\n"]
        validator = b"ETag: %s\r\n" % etag if self.etags else b""
        if self.etags and etag in request:
            return [b"HTTP/1.1 304 Not Modified\r\n%s\r\n" % validator]
        self.bodies_sent += 1
        body = self._bodies[feed]
        head = (
            b"HTTP/1.1 200 OK\r\nContent-Type: application/rss+xml\r\n%sContent-Length: %d\r\n\r\n"
        )
        return [head % (validator, len(body)), body]
