"""Carrying on while the store is away."""

from collections.abc import Awaitable, Callable
from logging import Logger

from aggregator.store.errors import STORE_FAILURES, explain

Work = Callable[[], Awaitable[None]]


class Outage:
    """Logs `message`, with the cause for its `%s`, once for each time that the store goes."""

    def __init__(self, log: Logger, message: str) -> None:
        self._log = log
        self._message = message
        self._stalled: set[Work] = set()

    @property
    def ongoing(self) -> bool:
        return bool(self._stalled)

    async def attempt(self, work: Work) -> bool:
        """Do `work`. False if the store failed, which lasts until the same `work` succeeds."""
        try:
            await work()
        except STORE_FAILURES as error:
            if not self.ongoing:
                self._log.warning(self._message, explain(error))
            self._stalled.add(work)
            return False
        self._stalled.discard(work)
        return True
