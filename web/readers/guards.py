"""What can be believed about a request."""

import ipaddress
import re
from urllib.parse import parse_qsl

from starlette.requests import Request

from aggregator.readers.errors import Refused

LARGEST_FORM = 256 * 1024


class Forbidden(Refused):
    pass


class TooLarge(Refused):
    pass


async def read_form(request: Request) -> dict[str, str]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_FORM:
            raise TooLarge(f"That is too long: a form holds up to {LARGEST_FORM // 1024} kB.")
    return dict(parse_qsl(body.decode(errors="replace")))


def check_origin(request: Request, base_url: str) -> None:
    """Refuse a form that a browser sends from another site. Scripts send neither header."""
    if site := request.headers.get("sec-fetch-site"):
        ours = site in ("same-origin", "none")
    elif origin := request.headers.get("origin"):
        hosts = (request.headers.get("host"), _host(base_url))
        ours = bool(_host(origin)) and _host(origin) in hosts
    else:
        ours = True
    if not ours:
        raise Forbidden("That form was sent from another site.")


def client_address(peer: str, forwarded_for: list[str], proxies: int) -> str:
    """Whom to count for a rate limit.

    Each proxy appends the address that it saw, so only the last `proxies` entries are not the
    client's own words. One IPv6 subscriber has a whole /64.
    """
    hops = [hop.strip() for line in forwarded_for for hop in line.split(",")]
    try:
        address = ipaddress.ip_address(hops[-proxies] if 0 < proxies <= len(hops) else peer)
    except ValueError:
        return peer
    if address.version == 4:
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def local_path(path: str, default: str) -> str:
    """`path` if no browser could take it for another site's address."""
    return path if re.fullmatch(r"/(?!/)[!-\[\]-~]{0,4000}", path) else default


def _host(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].lower()
