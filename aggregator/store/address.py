"""Reading the store's URL. No message here repeats any of it, since it may hold a password."""

import re
from pathlib import Path
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from msgspec import Struct

Node = tuple[str, int]

_SCHEMES = ("redis", "rediss", "redis+sentinel", "rediss+sentinel", "unix")
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (*_TLS_FILES, "ssl_cert_reqs", "ssl_check_hostname")
_OPTIONS = ("db", "username", "password", "sentinel_username", "sentinel_password")
_ESCAPE = "in a password, write / ? # @ as %2F %3F %23 %40"


class Address(Struct, frozen=True, kw_only=True):
    nodes: tuple[Node, ...] = ()  # one server, some of a Cluster, or the Sentinels
    socket: str = ""
    service: str = ""  # the name that the Sentinels know the primary by
    db: int = 0
    username: str | None = None
    password: str | None = None
    sentinel_username: str | None = None
    sentinel_password: str | None = None
    tls: dict[str, str | bool] | None = None  # redis-py's `ssl_` arguments


def parse_address(url: str) -> Address:
    try:
        # Newer Pythons refuse a list of hosts with an IPv6 address in it.
        parts = urlsplit(url.replace("[", "%5B").replace("]", "%5D"))
    except ValueError:
        raise ValueError(f"`url` is not a URL; {_ESCAPE}") from None
    if parts.scheme not in _SCHEMES:
        raise ValueError(f"`url` must start with one of {', '.join(f'{s}://' for s in _SCHEMES)}")
    if "@" in parts.fragment or (parts.scheme != "unix" and "@" in parts.path):
        raise ValueError(f"`url` has an @ after its host; {_ESCAPE}")
    options = dict(parse_qsl(parts.query))
    secure = parts.scheme.startswith("rediss")
    allowed = _OPTIONS + _TLS_OPTIONS if secure else _OPTIONS
    if not options.keys() <= set(allowed):
        raise ValueError(f"`url` takes only these options after ?: {', '.join(allowed)}")

    socket, service, db = "", "", parts.path.strip("/")
    if parts.scheme == "unix":
        socket, db = unquote(parts.path), ""
        if not socket:
            raise ValueError("`url` needs the socket's path, as in unix:///run/redis.sock")
    elif parts.scheme.endswith("+sentinel"):
        service, _, db = db.partition("/")
        if not service:
            raise ValueError("`url` needs the primary's name, as in redis+sentinel://a,b,c/NAME")
    db = options.get("db", db or "0")
    if not db.isdecimal():
        raise ValueError("`url` must end in a database number, as in redis://localhost:6379/0")
    return Address(
        nodes=() if socket else _nodes(parts, 26379 if service else 6379),
        socket=socket,
        service=unquote(service),
        db=int(db),
        username=unquote(parts.username or "") or options.get("username"),
        password=unquote(parts.password or "") or options.get("password"),
        sentinel_username=options.get("sentinel_username"),
        sentinel_password=options.get("sentinel_password"),
        tls=_tls(options) if secure else None,
    )


def has_hash_tag(prefix: str) -> bool:
    """Whether a Cluster puts all the keys that start with `prefix` in one slot."""
    return re.match(r"[^{]*\{[^}]+\}", prefix) is not None


def _nodes(parts: SplitResult, default_port: int) -> tuple[Node, ...]:
    try:
        listed = unquote(parts.netloc.rpartition("@")[2])
        hosts = [urlsplit(f"//{host}") for host in listed.split(",")]
        return tuple((host.hostname or "localhost", host.port or default_port) for host in hosts)
    except ValueError:
        raise ValueError(f"`url` has a bad host or port; {_ESCAPE}") from None


def _tls(options: dict[str, str]) -> dict[str, str | bool]:
    tls: dict[str, str | bool] = {name: options[name] for name in _TLS_OPTIONS if name in options}
    for name in _TLS_FILES:
        if name in options and not Path(options[name]).is_file():
            raise ValueError(f"`url`: there is no file where {name} says")
    if tls.get("ssl_cert_reqs", "required") not in ("required", "none"):
        raise ValueError("`url`: ssl_cert_reqs must be required or none")
    tls["ssl_check_hostname"] = options.get("ssl_check_hostname", "").lower() != "false"
    return tls
