"""Webhook deliveries. A job only starts a courier on the lasting event loop, so no receiver holds up rq."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import astuple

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
MOST_COURIERS = 600
BATCH = 100
# After this long a courier makes way, and its webhook goes to the back of the line.
TURN_MS = 2000


class Couriers:
    def __init__(self, app: App, sender: Sender) -> None:
        self._app = app
        self._sender = sender
        self._out: dict[asyncio.Task[None], Lease] = {}
        # Timers share the pool, and must never queue behind couriers.
        self._database_turn = asyncio.Semaphore(max(1, app.settings.database_connections // 3))

    async def claim(self) -> list[str]:
        room = min(BATCH, MOST_COURIERS - len(self._out))
        leases = await outbox.lease_due(self._app.database, _token(), now(), now() + LEASE_MS, room)
        return [" ".join(astuple(lease)) for lease in leases]

    async def send_out(self, due: list[str]) -> None:
        """Leases beyond this worker's room run out, and are claimed again."""
        for claimed in due[: MOST_COURIERS - len(self._out)]:
            offered = Lease(*claimed.split())
            lease = Lease(offered.stream, offered.webhook, _token())
            task = asyncio.create_task(self._run(offered, lease))
            self._out[task] = lease
            task.add_done_callback(self._out.pop)

    async def renew(self) -> None:
        if self._out:
            await outbox.renew(self._app.database, list(self._out.values()), now() + LEASE_MS)

    async def recall(self) -> None:
        for task in self._out:
            task.cancel()
        await asyncio.gather(*self._out, return_exceptions=True)

    async def _run(self, offered: Lease, lease: Lease) -> None:
        try:
            await self._deliver(offered, lease)
        except Unavailable:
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
async def open_couriers(app: App) -> AsyncIterator[Couriers]:
    async with open_sender(read_networks(app.settings.webhook_allowed_networks)) as sender:
        couriers = Couriers(app, sender)
        try:
            async with running(repeat(couriers.renew, RENEW_SECONDS)):
                yield couriers
        finally:
            await couriers.recall()
