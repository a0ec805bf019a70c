"""Store failures, in words that an operator can act on."""

import re

from redis import exceptions

from aggregator.store import StoreError


class WrongServer(exceptions.ConnectionError):
    """The server is no longer the board's primary. Its reply is the `__cause__`."""


STORE_FAILURES = (StoreError, exceptions.RedisError)

_BY_CODE = {
    "OOM": "Redis is out of memory and refuses writes; raise its maxmemory or lower `keep`",
    "READONLY": "Redis is a read-only replica; point `url` at the primary, or at its Sentinels",
    "MISCONF": "Redis can't write to its disk, which may be full, and refuses writes until it can",
    "LOADING": "Redis is restarting and still loading its data; try again shortly",
    "BUSY": "Redis is busy with a long script, such as a backup; try again shortly",
    "NOREPLICAS": "Redis refuses writes until enough replicas are back (min-replicas-to-write)",
    "MASTERDOWN": "Redis is a replica that has lost its primary",
    "CLUSTERDOWN": "the Redis Cluster is down: no primary serves some of its slots",
    "MOVED": "the Redis Cluster moved this board to a node that can't be found; "
    "the user in `url` must be allowed CLUSTER SLOTS",
    "ASK": "the Redis Cluster is moving this board to another node; try again shortly",
    "TRYAGAIN": "the Redis Cluster is moving this board to another node; try again shortly",
    "WRONGTYPE": "a key in Redis holds another program's data; set `prefix` in [store]",
}
# redis-py quotes a pipeline's failed command, and Redis an unknown one. Either may hold a token.
_QUOTED_COMMAND = re.compile(r"^Command # .* of pipeline caused error: |, with args beg.*", re.S)


def explain(error: BaseException) -> str:
    """One line on what is wrong with the store, free of passwords."""
    if isinstance(error, StoreError):
        return str(error)
    if isinstance(error, WrongServer) and error.__cause__:
        return explain(error.__cause__)
    detail = " ".join(_QUOTED_COMMAND.sub("", str(error)).split())
    # redis-py takes the code off the replies that it knows, and leaves it on the rest.
    code = getattr(error, "status_code", None) or detail.partition(" ")[0]
    if code in _BY_CODE:
        return _BY_CODE[code]
    if isinstance(error, exceptions.AuthenticationError):
        return "Redis refused the user name or password; check them in `url` or REDIS_URL"
    if code == "NOPERM" or "ACL failure" in detail or "user executing the script" in detail:
        return f"the Redis user's ACL doesn't allow what jobwire needs: {detail}"
    if "CERTIFICATE_VERIFY_FAILED" in detail:
        return f"Redis's certificate is not trusted; add ?ssl_ca_certs=FILE to `url`: {detail}"
    if isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError):
        return f"Redis is unreachable: {detail}"
    return f"Redis refused a command: {detail}"
