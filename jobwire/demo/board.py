"""A job board that never runs out, with an RSS feed and a page for each job."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import formatdate
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from jobwire.demo.adverts import advert

FEEDS = ("sample-board", "example-jobs")
BACKLOG = 60  # jobs that are there from the start
BACKLOG_GAP = 2 * 3600
NEW_EVERY = 4
WINDOW = 100


class _Board(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._opened = time.time()

    def feed(self, name: str) -> str:
        count = BACKLOG + int((time.time() - self._opened) / NEW_EVERY)
        numbers = range(count, max(count - WINDOW, 0), -1)
        items = "".join(self._item(n) for n in numbers if FEEDS[n % len(FEEDS)] == name)
        return f'<rss version="2.0"><channel><title>{name}</title>{items}</channel></rss>'

    def _item(self, number: int) -> str:
        gap = NEW_EVERY if number > BACKLOG else BACKLOG_GAP
        elements = advert(number) | {
            "link": f"{self.url}/jobs/{number}",
            "guid": f"job-{number}",
            "pubDate": formatdate(self._opened + (number - BACKLOG) * gap),
        }
        return f"<item>{''.join(f'<{k}>{escape(v)}</{k}>' for k, v in elements.items())}</item>"


class _Handler(BaseHTTPRequestHandler):
    server: _Board

    def do_GET(self) -> None:
        name = self.path.rpartition("/")[2]
        if name.endswith(".rss"):
            kind, body = "application/rss+xml", self.server.feed(name.removesuffix(".rss"))
        else:
            kind, body = "text/html", "<p>This job is made up, so there is nothing to apply for."
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body.encode())

    do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def made_up_board() -> Iterator[str]:
    with _Board() as board:
        threading.Thread(target=board.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield board.url
        finally:
            board.shutdown()
