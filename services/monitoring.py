"""The server's figures, in Prometheus's text format."""

import os
from collections.abc import Iterable
from contextlib import suppress

from prometheus_client import PROCESS_COLLECTOR, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from redis.exceptions import RedisError
from rq import Queue

from infra import metrics
from infra.clock import now
from infra.errors import Unavailable
from infra.postgres.due import count_due
from services.app import App

QUEUES = ("timers", "webhooks")


class _Gathered(Collector):
    def __init__(self, families: list[Metric]) -> None:
        self._families = families

    def collect(self) -> Iterable[Metric]:
        return self._families


async def set_gauges(app: App) -> None:
    metrics.open_streams.set(len(app.wakeups))
    metrics.cached_tables.set(len(app.tables))


def _of_this_port() -> list[Metric]:
    if metrics.SHARED_FOLDER not in os.environ:
        return [*metrics.registry.collect(), *PROCESS_COLLECTOR.collect()]
    families = MultiProcessCollector(None).collect()  # type: ignore[no-untyped-call]
    return [family for family in families if family.name != metrics.LATENESS[0]]


async def _from_redis(app: App) -> list[Metric]:
    lateness = await metrics.shared_lateness(app.redis, app.namespace)
    depth = GaugeMetricFamily("vespers_queue_depth", "Jobs waiting in rq.", labels=["queue"])
    for name in QUEUES:
        key = f"{Queue.redis_queue_namespace_prefix}{app.namespace}:{name}"
        depth.add_metric([name], await app.redis.llen(key))
    return [lateness, depth]


async def exposition(app: App) -> bytes:
    """Leaves out what a server that is down would have to supply, and says which that is."""
    await set_gauges(app)
    families = _of_this_port()
    reachable = {"postgres": False, "redis": False}
    with suppress(RedisError, OSError):
        families += await _from_redis(app)
        reachable["redis"] = True
    with suppress(Unavailable):
        due = await count_due(app.database, now())
        families.append(
            GaugeMetricFamily("vespers_due_streams", "Tables and campaigns awaiting a worker.", due)
        )
        reachable["postgres"] = True
    up = GaugeMetricFamily("vespers_store_up", "Whether it answered this scrape.", labels=["store"])
    for store, answered in reachable.items():
        up.add_metric([store], answered)
    for sample in (sample for family in families for sample in family.samples if "le" in sample.labels):
        # Queries name a bucket by its label's text, and ours say `le="1"`, not `le="1.0"`.
        sample.labels["le"] = sample.labels["le"].removesuffix(".0")
    return generate_latest(_Gathered([*families, up]))


async def require_ready(app: App) -> None:
    """Raises `Unavailable` unless a command can be stored, which needs Postgres but not Redis."""
    app.watch.require_storing()
    await app.database.fetchval("SELECT 1")
