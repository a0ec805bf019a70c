"""What fetching and pruning did, as log lines."""

import logging

from aggregator.fetching.attempt import Report
from aggregator.prune import Pruning

log = logging.getLogger(__name__)

OFFLINE = (
    "no network, so sources can't be reached. "
    "`jobwire demo` needs none (in a clone: scripts/run demo)"
)


class FetchLog:
    """A line for each fetch that changed something or failed, and one for all that are offline."""

    def __init__(self) -> None:
        self._offline: set[str] = set()

    def add(self, report: Report) -> None:
        if report.state.offline:
            if not self._offline:
                log.warning(OFFLINE)
            self._offline.add(report.source)
            return
        self._offline.discard(report.source)
        if report.state.error:
            log.warning("%s: %s", report.source, report.state.error)
        elif news := _news(report):
            log.info("%s: %s", report.source, news)


def _news(report: Report) -> str:
    state, tally = report.state, report.tally
    if tally is None:
        return ""
    if state.seems_empty:
        return "suddenly lists nothing; its jobs stay until a second fetch agrees"
    skipped = f", {state.skipped} unreadable and skipped" if state.skipped else ""
    if report.silent:
        return f"{state.listed} listed{skipped}; a first fetch announces nothing"
    counts = {"new": len(tally.new), "to announce": tally.announced, "closed": tally.closed}
    changes = "".join(f", {count} {what}" for what, count in counts.items() if count)
    return f"{state.listed} listed{changes}{skipped}" if changes or skipped else ""


def report_pruning(pruning: Pruning) -> None:
    if pruning.cut or pruning.expired:
        log.info("pruned %d beyond `keep` and %d expired", pruning.cut, pruning.expired)
    for source in pruning.retired:
        log.info("%s: no config has named it for an hour, so its jobs are removed", source)
