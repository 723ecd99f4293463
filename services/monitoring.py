"""The server's figures, in Prometheus's text format."""

from collections.abc import Iterable
from contextlib import suppress

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from redis.exceptions import RedisError
from rq import Queue

from infra import metrics
from infra.clock import now
from infra.errors import Unavailable
from infra.postgres import streams
from services.app import App

QUEUES = ("timers", "webhooks")


class _Gathered(Collector):
    def __init__(self, families: list[Metric]) -> None:
        self._families = families

    def collect(self) -> Iterable[Metric]:
        return self._families


def _of_this_process(app: App) -> list[Metric]:
    latency = HistogramMetricFamily(
        "vespers_request_seconds", "Time to answer, without streams and long polls.", labels=["operation"]
    )
    for operation, durations in metrics.request_seconds.items():
        latency.add_metric([operation], durations.buckets(), durations.total)
    errors = CounterMetricFamily("vespers_errors", "Problem documents sent.", labels=["status"])
    for status, count in metrics.errors_by_status.items():
        errors.add_metric([str(status)], count)
    return [
        latency,
        errors,
        CounterMetricFamily("vespers_appends", "Commands stored.", metrics.appends["won"]),
        CounterMetricFamily("vespers_conflicts", "Lost compare-and-sets.", metrics.appends["lost"]),
        GaugeMetricFamily("vespers_open_streams", "Open streams and long polls.", len(app.wakeups)),
        GaugeMetricFamily("vespers_cached_tables", "Tables folded in memory.", len(app.tables)),
    ]


async def _from_redis(app: App) -> list[Metric]:
    shared = await metrics.shared_lateness(app.redis, app.namespace)
    lateness = HistogramMetricFamily("vespers_timer_lateness_seconds", "From due time to stored event.")
    lateness.add_metric([], shared.buckets(), shared.total)
    depth = GaugeMetricFamily("vespers_queue_depth", "Jobs waiting in rq.", labels=["queue"])
    for name in QUEUES:
        key = f"{Queue.redis_queue_namespace_prefix}{app.namespace}:{name}"
        depth.add_metric([name], await app.redis.llen(key))
    return [lateness, depth]


async def exposition(app: App) -> bytes:
    """Leaves out what a server that is down would have to supply, and says which that is."""
    families = _of_this_process(app)
    reachable = {"postgres": False, "redis": False}
    with suppress(RedisError, OSError):
        families += await _from_redis(app)
        reachable["redis"] = True
    with suppress(Unavailable):
        due = await streams.count_due(app.database, now())
        families.append(
            GaugeMetricFamily("vespers_due_streams", "Tables and campaigns awaiting a worker.", due)
        )
        reachable["postgres"] = True
    up = GaugeMetricFamily("vespers_store_up", "Whether it answered this scrape.", labels=["store"])
    for store, answered in reachable.items():
        up.add_metric([store], answered)
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Gathered([*families, up]))
    return generate_latest(registry)


async def require_ready(app: App) -> None:
    """Raises `Unavailable` unless commands can be taken, which needs Postgres but not Redis."""
    await app.database.fetchval("SELECT 1")
