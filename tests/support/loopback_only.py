"""Makes Python refuse any address but loopback, in the tests and the processes they start."""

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


def _audit(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if not _is_loopback(host):
        raise socket.gaierror(socket.EAI_AGAIN, f"tests may only use loopback, not {host}")


def install():
    sys.addaudithook(_audit)
