"""Small facts about web addresses."""

import ipaddress
from functools import lru_cache
from urllib.parse import unquote_plus, urljoin, urlsplit

Origin = tuple[str, str, int]

_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


@lru_cache(maxsize=256)
def origin(url: str) -> Origin | None:
    """Scheme, ASCII host and port, or None for anything but a usable http(s) address."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = parts.port or _PORTS[parts.scheme]
    except (ValueError, KeyError):
        return None
    usable = parts.scheme in _PORTS and host and host.isprintable() and " " not in host
    return (parts.scheme, host, port) if usable else None


def resolve(base: str, link: str) -> str:
    """The link made absolute, or "" if it cannot be."""
    try:
        return urljoin(base, link)
    except ValueError:
        return ""


def without_secrets(url: str) -> str:
    """The address without its login and query, where keys are put."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def parameter(url: str, name: str) -> int | None:
    """The value of a query parameter that counts something."""
    for pair in urlsplit(url).query.split("&"):
        key, _, value = pair.partition("=")
        if unquote_plus(key) == name and value.isdecimal() and len(value) < 10:
            return int(value)
    return None


def with_parameter(url: str, name: str, value: int) -> str:
    """The address with one query parameter set, and the others exactly as they were."""
    parts = urlsplit(url)
    kept = [p for p in parts.query.split("&") if p and unquote_plus(p.partition("=")[0]) != name]
    return parts._replace(query="&".join([*kept, f"{name}={value}"])).geturl()


def is_public(ip: str) -> bool:
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64 or address.ipv4_mapped:
            return is_public(str(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)))
        if address.sixtofour:
            return is_public(str(address.sixtofour))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def is_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=256)
def is_plainly_private(host: str) -> bool:
    """Whether the host is private by its very name, with no look-up."""
    if is_ip(host):
        return not is_public(host)
    name = host.rstrip(".")
    return "." not in name or name.endswith((".localhost", ".local", ".internal", ".home.arpa"))
