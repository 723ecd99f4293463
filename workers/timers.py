"""Streams that are due: a table's deadlines and bots, and a campaign's timers."""

import asyncio
import logging

from domain.table.registry import NotInstalled
from infra import ids
from infra.clock import now
from infra.errors import Unavailable
from infra.postgres import streams
from services.app import App
from services.campaigns.timers import run_timers
from services.tables.bots import run_deadlines_and_bots

log = logging.getLogger("vespers")

# A job lost with a worker or with Redis is handed out again after this long.
LEASE_MS = 3000
BATCH = 200
# How often a due table whose game is not installed is tried again.
RETRY_MISSING_GAME_MS = 60_000


async def claim_due(app: App) -> list[str]:
    if not await app.uptime.is_served():
        return []
    return await streams.lease_due(app.database, now(), now() + LEASE_MS, BATCH)


async def run_due(app: App, due: list[str]) -> None:
    visits = (
        (run_timers if ids.kind_of(stream) == ids.CAMPAIGN else run_deadlines_and_bots)(app, stream)
        for stream in due
    )
    for stream, result in zip(due, await asyncio.gather(*visits, return_exceptions=True), strict=True):
        if isinstance(result, NotInstalled):
            log.warning(result.detail, extra={"stream": stream})
            await streams.extend_lease(app.database, stream, now() + RETRY_MISSING_GAME_MS)
        elif isinstance(result, Exception) and not isinstance(result, Unavailable):
            log.error(
                "A due stream could not be brought up to date.", exc_info=result, extra={"stream": stream}
            )
