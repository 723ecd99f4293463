"""The kinds of background work. Postgres says what is due; Redis only carries it to a worker."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from services.app import App
from workers import timers
from workers.deliveries import open_deliveries


@dataclass(frozen=True)
class WorkQueue:
    """`claim` leases the ids that are due, and `perform` must be harmless twice or late."""

    claim: Callable[[], Awaitable[list[str]]]
    perform: Callable[[list[str]], Awaitable[None]]
    poll_seconds: float


@asynccontextmanager
async def open_queues(app: App) -> AsyncIterator[dict[str, WorkQueue]]:
    """The most urgent first. Jobs that an earlier release left in Redis carry these names."""
    async with open_deliveries(app) as deliveries:
        yield {
            "timers": WorkQueue(
                partial(timers.claim_due, app), partial(timers.run_due, app), poll_seconds=0.04
            ),
            "webhooks": WorkQueue(deliveries.claim, deliveries.start, poll_seconds=0.1),
        }
