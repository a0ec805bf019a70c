"""The board's status as Prometheus metrics. All but the process's own come from the store."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from jobwire.status import Status

# name, field of the status, kind, help
_SOURCE_METRICS = (
    ("jobs", "jobs", Gauge, "Open jobs from the source."),
    ("failures", "failures", Gauge, "Failed fetches in a row."),
    ("last_success_timestamp_seconds", "last_success", Gauge, "The last complete fetch, or 0."),
)
_CHANNEL_METRICS = (
    ("queued", "queued", Gauge, "Posts waiting."),
    ("sent", "sent", Counter, "Posts sent."),
    ("rejected", "rejected", Gauge, "Posts that the service refused."),
    ("expired", "expired", Gauge, "Posts that waited too long."),
    ("unknown", "unknown", Gauge, "Posts in doubt."),
    ("spent_dollars", "spent", Gauge, "Spent this month."),
    ("blocked", "blocked", Gauge, "1 while the channel is paused."),
)


@dataclass(eq=False)
class _StatusCollector(Collector):
    status: Status

    def collect(self) -> Iterable[Metric]:
        yield Gauge("jobwire_jobs", "Jobs on the board.", value=self.status.jobs)
        yield Gauge("jobwire_jobs_cut", "Open jobs that keep cuts.", value=self.status.cut)
        yield from _families("source", _SOURCE_METRICS, self.status.sources)
        yield from _families("channel", _CHANNEL_METRICS, self.status.channels)


def _families(label: str, metrics: Iterable[Any], statuses: Sequence[Any]) -> Iterator[Metric]:
    for name, field, kind, help in metrics:
        family = kind(f"jobwire_{label}_{name}", help, labels=[label])
        for status in statuses:
            value = getattr(status, field) or 0
            family.add_metric([status.name], 1 if isinstance(value, str) else value)
        yield family


def render_metrics(status: Status) -> bytes:
    registry = CollectorRegistry()
    registry.register(_StatusCollector(status))
    ProcessCollector(registry=registry)
    return generate_latest(registry)
