"""The kinds of background work. Postgres says what is due; Redis only carries it to a worker."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from services.app import App
from workers.deliveries import open_deliveries
from workers.timers import Timers


@dataclass(frozen=True)
class WorkQueue:
    """`claim` leases the ids that are due. `perform` must be harmless twice or late.

    rq runs one job at a time, so `perform` only starts tasks on the lasting event loop, in `Lanes`.
    """

    claim: Callable[[], Awaitable[list[str]]]
    perform: Callable[[list[str]], Awaitable[None]]
    poll_seconds: float


@asynccontextmanager
async def open_queues(app: App) -> AsyncIterator[dict[str, WorkQueue]]:
    """The most urgent first. Jobs that an earlier release left in Redis carry these names."""
    async with aclosing(Timers(app)) as timers, open_deliveries(app) as (webhooks, notifications):
        yield {
            "timers": WorkQueue(timers.claim, timers.start, poll_seconds=0.04),
            "webhooks": WorkQueue(webhooks.claim, webhooks.start, poll_seconds=0.1),
            "notifications": WorkQueue(notifications.claim, notifications.start, poll_seconds=0.1),
        }
