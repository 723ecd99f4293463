"""Reading a table's whole past without holding up everyone else."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from domain.audit.timeline import Timeline
from domain.table.state import Table
from infra.postgres import streams
from infra.postgres.copies import cache_of_events
from services.app import App
from services.streams.cache import Head

T = TypeVar("T")

ROWS_PER_QUERY = 2000
MOST_CACHED_EVENTS = 50_000
SLICE_SECONDS = 0.002

# Events never change, so a timeline is never stale: only, perhaps, short.
_cached: OrderedDict[str, Timeline] = cache_of_events()


async def gathered(items: Iterable[T]) -> list[T]:
    """Runs a long generator in slices, between which other requests are served."""
    found = []
    pause_at = time.perf_counter() + SLICE_SECONDS
    for item in items:
        found.append(item)
        if time.perf_counter() > pause_at:
            await asyncio.sleep(0)
            pause_at = time.perf_counter() + SLICE_SECONDS
    return found


def stretches(after: int, last: int) -> Iterator[tuple[int, int]]:
    for first in range(after + 1, last + 1, ROWS_PER_QUERY):
        yield first, min(first + ROWS_PER_QUERY - 1, last)


async def timeline_of(app: App, head: Head[Table]) -> Timeline:
    """It reaches at least as far as `head`."""
    timeline = _cached.setdefault(head.id, Timeline())
    _cached.move_to_end(head.id)
    entries = timeline.entries
    if len(entries) < head.position.version:
        for first, last in stretches(len(entries), head.position.version):
            fetched = await streams.entries_between(app.database, head.id, first, last)
            entries += fetched[len(entries) - first + 1 :]  # Another request may have got there first.
        excess = sum(len(cached.entries) for cached in _cached.values()) - MOST_CACHED_EVENTS
        while excess > 0 and len(_cached) > 1:
            excess -= len(_cached.popitem(last=False)[1].entries)
    return timeline
