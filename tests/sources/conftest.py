import os
import socket

import pytest

from sources.http import Client


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
async def client():
    async with Client() as opened:
        yield opened


@pytest.fixture
def dns(monkeypatch):
    """Host name -> an address, or the error number that looking it up fails with."""
    table = {}
    real = socket.getaddrinfo

    def look_up(host, *args, **options):
        answer = table.get(host, host)
        if isinstance(answer, int):
            raise socket.gaierror(answer, "made to fail")
        if host in table:
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (answer, 0))]
        return real(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return table
