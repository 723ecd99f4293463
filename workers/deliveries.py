"""Webhook deliveries. A job only starts a task on the lasting event loop, so no receiver holds up rq."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import astuple

from domain.table.registry import NotInstalled
from infra.background import repeat, running
from infra.clock import now
from infra.errors import Unavailable
from infra.outgoing.guard import read_networks
from infra.outgoing.sender import Sender, open_sender
from infra.postgres import outbox
from infra.postgres.outbox import Lease
from services.app import App
from services.deliveries import attempts

log = logging.getLogger("vespers")

LEASE_MS = 5000
RENEW_SECONDS = 1
# Each holds a socket, and a process may have as few as 1,024 files.
MOST_AT_ONCE = 600
BATCH = 100
# After this long a delivery makes way, and its webhook goes to the back of the line.
TURN_MS = 2000


class Deliveries:
    def __init__(self, app: App, sender: Sender) -> None:
        self._app = app
        self._sender = sender
        self._running: dict[asyncio.Task[None], Lease] = {}
        # Timers share the pool, and must never queue behind deliveries.
        self._database_turn = asyncio.Semaphore(max(1, app.settings.database_connections // 3))

    async def claim(self) -> list[str]:
        room = min(BATCH, MOST_AT_ONCE - len(self._running))
        leases = await outbox.lease_due(self._app.database, _token(), now(), now() + LEASE_MS, room)
        return [" ".join(astuple(lease)) for lease in leases]

    async def start(self, due: list[str]) -> None:
        """Leases beyond this worker's room run out, and are claimed again."""
        for claimed in due[: MOST_AT_ONCE - len(self._running)]:
            offered = Lease(*claimed.split())
            lease = Lease(offered.stream, offered.webhook, _token())
            task = asyncio.create_task(self._run(offered, lease))
            self._running[task] = lease
            task.add_done_callback(self._running.pop)

    async def renew(self) -> None:
        if self._running:
            await outbox.renew(self._app.database, list(self._running.values()), now() + LEASE_MS)

    async def cancel(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _run(self, offered: Lease, lease: Lease) -> None:
        try:
            await self._deliver(offered, lease)
        except (Unavailable, NotInstalled):
            pass  # The lease runs out, and delivery goes on from the last attempt that was recorded.
        except Exception:
            log.exception("A webhook could not be delivered.", extra={"webhook": lease.webhook})

    async def _deliver(self, offered: Lease, lease: Lease) -> None:
        app, database = self._app, self._app.database
        async with self._database_turn:
            hook = await outbox.take_over(database, offered, lease.token, now() + LEASE_MS)
        turn_ends = now() + TURN_MS
        while hook is not None and attempts.is_due(hook) and now() < turn_ends:
            async with self._database_turn:
                message = await attempts.next_message(app, hook)
            if message is None:
                return
            began = now()
            answer = await self._sender.post(message.url, message.headers, message.body)
            after, attempt = attempts.outcome(hook, message, answer, began, now())
            async with self._database_turn:
                hook = await outbox.record(database, lease, hook, after, attempt)
        if hook is not None:
            async with self._database_turn:
                await outbox.release(database, lease)


def _token() -> str:
    return secrets.token_hex(8)


@asynccontextmanager
async def open_deliveries(app: App) -> AsyncIterator[Deliveries]:
    async with open_sender(read_networks(app.settings.webhook_allowed_networks)) as sender:
        deliveries = Deliveries(app, sender)
        try:
            async with running(repeat(deliveries.renew, RENEW_SECONDS)):
                yield deliveries
        finally:
            await deliveries.cancel()
