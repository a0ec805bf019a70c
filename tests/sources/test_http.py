import asyncio
import gzip
import socket
import ssl
import subprocess
import threading
import zlib
from contextlib import closing, suppress

import brotli
import pytest
import respx

from sources.addresses import is_plainly_private, is_public
from sources.http import Client, RequestRules, body, connections, turns
from sources.http.errors import read_retry_after
from sources.http.names import Names
from sources.listing import SourceError
from tests.support.servers import Reply, WebServer, free_port


@pytest.fixture
def get(client, server):
    async def run(route, **rules):
        server.routes["/"] = route
        return await client.get(server.url, RequestRules(home=server.url, **rules))

    return run


def redirect(to, status=302):
    return Reply(status=status, headers={"Location": to})


async def test_requests_say_who_we_are_and_share_a_connection(get, server):
    await get("a")
    await get("b")
    first, second = server.requests
    assert first.headers["User-Agent"].startswith("jobwire/")
    assert first.connection is second.connection


async def test_a_kept_connection_that_the_server_drops_costs_no_fetch(get, server):
    await get("a")
    kept = server.requests[0].connection
    assert (await get(lambda request: None if request.connection is kept else "b")).body == b"b"


def raw_deflate(data):
    return zlib.compress(data, wbits=-15)


COMPRESSIONS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", raw_deflate),
    ("br", lambda data: brotli.compress(data, quality=1)),
]


@pytest.mark.parametrize(("name", "compress"), COMPRESSIONS)
async def test_compression_is_undone_up_to_the_limit(get, monkeypatch, name, compress):
    monkeypatch.setattr(body, "MAX_BYTES", 6_000_000)
    headers = {"Content-Encoding": name}
    text = b"jobs " * 1_000_000
    assert (await get(Reply(compress(text), headers=headers))).body == text
    with pytest.raises(SourceError, match="too large"):
        await get(Reply(compress(text * 2), headers=headers))
    with pytest.raises(SourceError, match="broke off"):
        await get(Reply(compress(text)[:-20], headers=headers))


async def test_a_reply_too_large_or_cut_short_is_an_error(get):
    with pytest.raises(SourceError, match="too large"):
        await get(Reply("x", headers={"Content-Length": 10**10}))
    with pytest.raises(SourceError, match="broke off"):
        await get(Reply("x", headers={"Content-Length": 10, "Connection": "close"}))


async def test_a_reply_that_drips_for_ever_times_out(get):
    def drip(request):
        request.connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with suppress(OSError):
            while not threading.Event().wait(0.01):
                request.connection.sendall(b" ")

    with pytest.raises(SourceError, match="timed out"):
        await get(drip, timeout=0.2)


@pytest.mark.parametrize(
    ("to", "cause"), [("/", "loop"), ("file:///x", "not a web address"), ("http://[", "not a web")]
)
async def test_bad_redirects(get, to, cause):
    with pytest.raises(SourceError, match=cause):
        await get(redirect(to))


async def test_errors_never_repeat_the_address(client):
    url = f"http://me:hush@127.0.0.1:{free_port()}/hush?key=hush"
    with pytest.raises(SourceError, match="connection refused") as caught:
        await client.get(url, RequestRules(home=url))
    assert "hush" not in str(caught.value) and not caught.value.offline


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "board.example", "[::ffff:7f00:1]"])
async def test_a_redirect_may_not_reach_another_private_origin(get, dns, host):
    dns["board.example"] = "127.0.0.1"
    with WebServer() as other:
        with pytest.raises(SourceError, match="private address"):
            await get(redirect(other.url.replace("127.0.0.1", host)))
        assert not other.requests


async def test_credentials_stay_with_their_origin(client, server):
    with WebServer() as other:
        server.routes["/"] = redirect(f"{other.url}/x")
        other.routes["/x"] = "ok"
        home = server.url.replace("//", "//me:p%40ss@")
        await client.get(
            home, RequestRules(home=home, trusted=[other.url], headers={"X-Token": "t"})
        )
    ours, theirs = server.requests[0].headers, other.requests[0].headers
    assert (ours["Authorization"], ours["X-Token"]) == ("Basic bWU6cEBzcw==", "t")
    assert (theirs["Authorization"], theirs["X-Token"]) == (None, None)


@pytest.mark.parametrize(
    "ip",
    "0.0.0.0 10.1.2.3 100.64.0.1 127.8.8.8 169.254.1.1 172.16.0.1 192.168.1.1 224.0.0.1 :: ::1 "
    "fe80::1 fec0::1 fd00::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::".split(),
)
def test_private_addresses(ip):
    assert not is_public(ip)


def test_public_addresses_and_names():
    assert all(map(is_public, ["1.2.3.4", "2600::1", "64:ff9b::1.2.3.4"]))
    assert not is_plainly_private("jobs.example.org")
    assert all(map(is_plainly_private, ["localhost.", "intranet", "a.localhost", "nas.local"]))


@pytest.mark.parametrize(("status", "gone"), [(404, True), (410, True), (200, False), (503, False)])
async def test_a_link_is_gone_only_on_404_or_410(client, server, status, gone):
    server.routes |= {"/job": redirect("/end"), "/end": Reply(status=status)}
    assert await client.is_gone(f"{server.url}/job", trusted=[f"{server.url}/feed"]) is gone


async def test_a_link_check_stays_off_private_addresses(client, server):
    assert not await client.is_gone(f"{server.url}/missing")
    assert not await client.is_gone("not an address")
    assert not server.requests


async def test_hanging_boards_do_not_starve_the_rest_of_their_host(client, server):
    done = threading.Event()
    server.routes |= {"/hang": lambda _: done.wait(60) and "late", "/ok": "ok"}
    rules = RequestRules(home=server.url)
    hanging = [asyncio.create_task(client.get(f"{server.url}/hang", rules)) for _ in range(30)]
    await asyncio.sleep(0)
    assert (await client.get(f"{server.url}/ok", rules)).body == b"ok"
    assert not any(task.done() for task in hanging)
    done.set()
    await asyncio.gather(*hanging)


async def test_sockets_are_bounded(server, monkeypatch):
    monkeypatch.setattr(turns, "MAX_SOCKETS", 2)
    server.routes["/"] = lambda _: threading.Event().wait(0.06) or "ok"
    async with Client() as client:
        await asyncio.gather(
            *(client.get(server.url, RequestRules(home=server.url)) for _ in range(6))
        )
    assert len({request.connection for request in server.requests}) == 2


class Bookings(list):
    """A `Reserve` that notes its calls and answers with `wait`."""

    wait = 0

    async def __call__(self, *call):
        self.append(call)
        return self.wait


async def test_waiting_for_a_turn_is_outside_the_time_limit():
    bookings = Bookings()
    bookings.wait = 0.3
    with respx.mock as mock:
        mock.get("https://a.example/").respond(text="ok")
        async with Client(bookings) as client:
            assert (
                await client.get("https://a.example/", RequestRules(timeout=0.25))
            ).body == b"ok"


async def test_boards_of_one_service_share_their_turns_but_ones_own_server_needs_none(server):
    bookings = Bookings()
    server.routes["/"] = "ok"
    with respx.mock as mock:
        mock.route(host__regex=r"\.ats\.example").respond()
        mock.route(host="127.0.0.1").pass_through()
        async with Client(bookings) as client:
            for url in ("https://a.ats.example/", "https://b.ats.example/", server.url):
                await client.get(url, RequestRules(home=url, usual_gap=2, domains=("ats.example",)))
    assert bookings == [("ats.example", 2, 0)] * 2


async def test_retry_after_holds_for_every_board_on_the_host(client):
    with respx.mock as mock:
        route = mock.route(host="ats.example").respond(429, headers={"Retry-After": "7200"})
        asked = (
            client.get(f"https://ats.example/{n}", RequestRules(usual_gap=0.2)) for n in range(20)
        )
        errors = await asyncio.gather(*asked, return_exceptions=True)
        assert route.call_count == 1
        assert all(error.retry_after > 7000 for error in errors)
        route.respond(text="ok")
        assert await client.get("https://ats.example/", RequestRules(usual_gap=0, force=True))


async def test_on_a_private_host_retry_after_holds_only_for_the_source(get):
    with pytest.raises(SourceError) as caught:
        await get(Reply(status=429, headers={"Retry-After": "7200"}))
    assert caught.value.retry_after == 7200
    assert (await get("ok")).body == b"ok"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "120"}, 120),
        ({"retry-after": "9" * 400}, 86400),
        ({"retry-after": "Thu, 01 Jan 2026 00:01:00 GMT"}, 60),
        ({"retry-after": "1 Jan 2030 00:00:05 GMT", "date": "1 Jan 2030 00:00:00 GMT"}, 5),
        ({"retry-after": "-1"}, None),
        ({}, None),
    ],
)
def test_retry_after(headers, seconds):
    assert read_retry_after(headers, now=1767225600) == seconds


@pytest.fixture
def names():
    """It only looks names up, and connects to nothing."""
    with closing(Names()) as opened:
        yield opened


async def is_offline(names, host):
    with pytest.raises(SourceError) as caught:
        await names.addresses(host)
    return caught.value.offline


async def test_a_dead_name_is_told_from_a_dead_network(names, dns):
    dns |= {"up.example": "1.2.3.4", "lame.example": socket.EAI_AGAIN}
    dns["gone.example"] = socket.EAI_NONAME
    assert await is_offline(names, "lame.example")
    assert not await is_offline(names, "gone.example")
    await names.addresses("up.example")
    assert not await is_offline(names, "lame.example")
    dns["up.example"] = socket.EAI_NONAME
    assert await is_offline(names, "gone.example")
    assert await is_offline(names, "up.example")


async def test_when_no_name_at_all_is_found_we_are_offline(names, dns):
    dns |= {f"{name}.example": socket.EAI_NONAME for name in "abcd"}
    assert (await asyncio.gather(*(is_offline(names, host) for host in dns))).count(True) >= 2


async def test_the_proxy_in_the_environment_is_used_and_the_guard_still_holds(
    server, dns, monkeypatch
):
    dns |= {"inner.example": "127.0.0.1", "outer.example": socket.EAI_NONAME}
    server.routes |= {"/jobs": "ok", "/out": redirect("http://outer.example/jobs")}
    server.routes["/in"] = redirect("http://inner.example/jobs")
    monkeypatch.setenv("HTTP_PROXY", server.url.replace("//", "//me:pw@"))
    rules = RequestRules(home="http://board.example/", gap=0)
    async with Client() as client:
        assert (await client.get("http://board.example/out", rules)).body == b"ok"
        with pytest.raises(SourceError, match="private address"):
            await client.get("http://board.example/in", rules)
    hosts = [request.headers["Host"] for request in server.requests]
    assert hosts == ["board.example", "outer.example", "board.example"]
    assert server.requests[0].headers["Proxy-Authorization"] == "Basic bWU6cHc="


async def test_no_proxy_and_a_proxy_that_is_down(server, monkeypatch):
    server.routes["/"] = "ok"
    monkeypatch.setenv("ALL_PROXY", f"127.0.0.1:{free_port()}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    async with Client() as client:
        assert (await client.get(server.url, RequestRules(home=server.url))).body == b"ok"
        with pytest.raises(SourceError, match="proxy cannot be reached") as caught:
            await client.get("https://board.example/", RequestRules(home="https://board.example/"))
    assert caught.value.offline


@pytest.fixture
async def tls_url(tmp_path):
    """A server for localhost whose certificate is in cert.pem."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem"
    command += " -out cert.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2000000\r\n\r\n" + b"ok" * 1_000_000)
        writer.close()

    connections.tls_context.cache_clear()
    async with await asyncio.start_server(answer, "127.0.0.1", ssl=context) as listener:
        yield f"https://localhost:{listener.sockets[0].getsockname()[1]}/"
    connections.tls_context.cache_clear()


async def test_certificates_are_checked(client, tls_url, tmp_path, monkeypatch):
    with pytest.raises(SourceError, match="certificate is not valid"):
        await client.get(tls_url, RequestRules(home=tls_url))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    connections.tls_context.cache_clear()
    for _ in range(2):
        assert len((await client.get(tls_url, RequestRules(home=tls_url))).body) == 2_000_000


async def test_https_through_a_proxy(tls_url, tmp_path, monkeypatch):
    tunnels = []

    async def pipe(reader, writer):
        with suppress(ConnectionError):
            while chunk := await reader.read(65536):
                writer.write(chunk)
        writer.close()

    async def tunnel(reader, writer):
        port = int((await reader.readuntil(b"\r\n\r\n")).split()[1].rpartition(b":")[2])
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        tunnels.append(asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer)))

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    async with await asyncio.start_server(tunnel, "127.0.0.1") as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        async with Client() as client:
            assert len((await client.get(tls_url, RequestRules(home=tls_url))).body) == 2_000_000
        assert len(await asyncio.gather(*tunnels)) == 1
