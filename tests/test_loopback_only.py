"""The tests' own guard. It is shown a stricter rule, so that only loopback is ever asked for."""

import asyncio
import socket

import pytest
import uvloop

from tests.support import loopback_only


def test_only_loopback_counts():
    hosts = ["127.0.0.1", "::1", "localhost", "192.0.2.1", "10.0.0.1", "jobs.example"]
    assert list(filter(loopback_only._is_loopback, hosts)) == hosts[:3]


@pytest.mark.parametrize("loop", [asyncio, uvloop])
def test_it_covers_both_event_loops(loop, server, monkeypatch):
    monkeypatch.setattr(loopback_only, "_is_loopback", lambda host: False)
    with pytest.raises(socket.gaierror, match="only use loopback"):
        loop.run(asyncio.open_connection("127.0.0.1", int(server.url.rpartition(":")[2])))
