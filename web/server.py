"""Serving the site from inside a program that has other work on the same event loop."""

import asyncio
import errno
import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from web.app import Site
from web.backend import Backend
from web.board import Board
from web.errors import ListenError
from web.settings import WebSettings

log = logging.getLogger(__name__)

_LONGEST_REQUEST_WAIT = 3  # seconds that a stop waits for requests in flight


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # signals belong to the program


async def serve(settings: WebSettings, backend: Backend, stop: asyncio.Event) -> None:
    board = Board(backend.store, settings.page_size)
    server = _Server(
        uvicorn.Config(
            Site(settings, backend, board),
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_LONGEST_REQUEST_WAIT,
        )
    )
    with _listen(settings.host, settings.port) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        log.info("The site is at http://%s:%d/", host, listener.getsockname()[1])
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(board.follow())
            tasks.create_task(server.serve([listener]))
            await stop.wait()
            server.should_exit = True
            following.cancel()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "another program is using it; stop that one, or set another port under [web]"
        else:
            cause = f"{error.strerror}; check host and port under [web]"
        raise ListenError(f"can't listen on {host}:{port}: {cause}") from None
    # Connections inherit this. Without it, a small body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
