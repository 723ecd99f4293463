"""Streams that are due: a table's deadlines and bots, and a campaign's timers."""

import logging
from functools import partial

from domain.table.bots import awaited_bot
from domain.table.registry import NotInstalled
from infra import ids
from infra.clock import now
from infra.postgres import due
from services.app import App
from services.campaigns.timers import run_timers
from services.tables.bots import move_bots
from services.tables.deadlines import run_deadlines
from workers.lanes import Lanes

log = logging.getLogger("vespers")

# A job lost with a worker or with Redis is handed out again after this long.
LEASE_MS = 3000
BATCH = 200
# How often a due table whose game is not installed is tried again.
RETRY_MISSING_GAME_MS = 60_000


class Timers:
    """A stream's work is its host's or owner's. Bots have lanes apart, so that they delay no clock."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._clocks = Lanes(width=2, most_at_once=BATCH)
        self._bots = Lanes(width=1, most_at_once=BATCH)

    async def claim(self) -> list[str]:
        if not self._clocks.room or not await self._app.uptime.is_served():
            return []
        leased = await due.lease(self._app.database, now(), now() + LEASE_MS, BATCH, self._clocks.backed_up)
        return [f"{stream} {owner}" for stream, owner in leased]

    async def start(self, claimed: list[str]) -> None:
        for one in claimed:
            stream, _, owner = one.partition(" ")
            self._clocks.add(owner, stream, partial(self._visit, stream, owner))

    async def aclose(self) -> None:
        await self._clocks.aclose()
        await self._bots.aclose()

    async def _visit(self, stream: str, owner: str) -> None:
        try:
            if ids.kind_of(stream) == ids.CAMPAIGN:
                await run_timers(self._app, stream)
            elif (table := await run_deadlines(self._app, stream)) and awaited_bot(table):
                self._bots.add(owner, stream, partial(move_bots, self._app, stream))
        except NotInstalled as error:
            log.warning(error.detail, extra={"stream": stream})
            await due.extend_lease(self._app.database, stream, now() + RETRY_MISSING_GAME_MS)
