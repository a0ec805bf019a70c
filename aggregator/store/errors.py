"""Store failures, in words that an operator can act on."""

from redis.exceptions import RedisClusterException, RedisError


class StoreError(Exception):
    """The store can't be used as it is set up."""


STORE_FAILURES = (StoreError, RedisError, RedisClusterException)


def explain(error: BaseException) -> str:
    """One line on what is wrong with the store, free of passwords."""
    return str(error) if isinstance(error, StoreError) else f"Redis is unreachable: {error}"
