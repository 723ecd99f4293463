"""What a process counts."""

from collections import Counter as Tally
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.utils import floatToGoString
from redis.asyncio import Redis

# Set for API processes that share a port, so that whichever is scraped answers for them all.
SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 30, float("inf"))
LATENESS = ("vespers_timer_lateness_seconds", "From due time to stored event.")

disable_created_metrics()  # type: ignore[no-untyped-call]
registry = CollectorRegistry()

_request_seconds = Histogram(
    "vespers_request_seconds",
    "Time to answer, without streams and long polls.",
    ["operation"],
    registry=registry,
    buckets=BOUNDS,
)
seconds_of = cache(_request_seconds.labels)
errors = Counter("vespers_errors", "Problem documents sent.", ["status"], registry=registry)
appends = Counter("vespers_appends", "Commands stored.", registry=registry)
conflicts = Counter("vespers_conflicts", "Lost compare-and-sets.", registry=registry)
open_streams = Gauge(
    "vespers_open_streams", "Open streams and long polls.", registry=registry, multiprocess_mode="livesum"
)
cached_tables = Gauge(
    "vespers_cached_tables", "Tables folded in memory.", registry=registry, multiprocess_mode="livesum"
)
timer_lateness = Histogram(*LATENESS, registry=None, buckets=BOUNDS)

_shared: Tally[str] = Tally()


async def share_lateness(redis: Redis, namespace: str) -> None:
    """Timers fire in workers, which have no port, so their lateness is summed in Redis."""
    [family] = timer_lateness.collect()
    totals = {sample.labels.get("le", sample.name): sample.value for sample in family.samples}
    if growth := {
        field: total - _shared[field] for field, total in totals.items() if total != _shared[field]
    }:
        _shared.update(growth)
        async with redis.pipeline() as pipeline:
            for field, amount in growth.items():
                pipeline.hincrbyfloat(f"{namespace}:timer-lateness", field, amount)
            await pipeline.execute()


async def shared_lateness(redis: Redis, namespace: str) -> HistogramMetricFamily:
    bounds = [floatToGoString(bound) for bound in BOUNDS]  # type: ignore[no-untyped-call]
    stored = await redis.hmget(f"{namespace}:timer-lateness", [*bounds, f"{LATENESS[0]}_sum"])
    *counts, total = (float(value or 0) for value in stored)
    return HistogramMetricFamily(*LATENESS, buckets=list(zip(bounds, counts, strict=True)), sum_value=total)
