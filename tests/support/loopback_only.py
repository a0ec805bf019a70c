"""Makes Python refuse any address but loopback, in the tests and the processes they start."""

import importlib.util
import ipaddress
import socket
import sys


def _is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host in (None, "", "localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _check(host):
    if not _is_loopback(host):
        raise socket.gaierror(socket.EAI_AGAIN, f"tests may only use loopback, not {host}")


def _audit(event, args):
    if event == "socket.getaddrinfo":
        _check(args[0])
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        _check(args[1][0])


def _guard_uvloop():
    """It resolves and connects in C, where no audit hook sees it."""
    import uvloop

    def guard(name, host_of):
        unguarded = getattr(uvloop.Loop, name)

        def guarded(loop, *args, **options):
            _check(host_of(*args, **options))
            return unguarded(loop, *args, **options)

        setattr(uvloop.Loop, name, guarded)

    guard("getaddrinfo", lambda host, *_, **__: host)
    guard("create_connection", lambda protocol, host=None, *_, **__: host)
    guard("sock_connect", lambda _, address: address[0] if isinstance(address, tuple) else None)


def install():
    sys.addaudithook(_audit)
    if importlib.util.find_spec("uvloop"):
        _guard_uvloop()
