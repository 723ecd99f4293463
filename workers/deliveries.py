"""Webhook deliveries."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from msgspec.structs import astuple

from domain.table.registry import NotInstalled
from infra.background import repeat, running
from infra.clock import now
from infra.outgoing.guard import read_networks
from infra.outgoing.sender import Sender, open_sender
from infra.postgres import outbox
from infra.postgres.outbox import Lease
from services.app import App
from services.deliveries import attempts
from workers.lanes import Lanes

LEASE_MS = 5000
RENEW_SECONDS = 1
# Each holds a socket, and a process may have as few as 1,024 files.
MOST_AT_ONCE = 600
MOST_PER_PLAYER = 50
BATCH = 100
# After this long a delivery makes way, and its webhook goes to the back of the line.
TURN_MS = 2000


class Deliveries:
    def __init__(self, app: App, sender: Sender) -> None:
        self._app = app
        self._sender = sender
        self._lanes = Lanes(width=MOST_PER_PLAYER, most_at_once=MOST_AT_ONCE)
        self._held: set[Lease] = set()
        # Timers share the pool, and must never queue behind deliveries.
        self._database_turn = asyncio.Semaphore(max(1, app.settings.database_connections // 3))

    async def claim(self) -> list[str]:
        room, database = min(BATCH, self._lanes.room), self._app.database
        leased = await outbox.lease_due(
            database, _token(), now(), now() + LEASE_MS, room, self._lanes.backed_up
        )
        return [" ".join((*astuple(lease), owner)) for lease, owner in leased]

    async def start(self, due: list[str]) -> None:
        """The lease of a webhook that waits long in its lane runs out, and another worker may claim it."""
        for claimed in due:
            stream, webhook, token, *owner = claimed.split()  # The jobs of 0.1.0 name no owner.
            self._lanes.add("".join(owner), webhook, partial(self._run, Lease(stream, webhook, token)))

    async def renew(self) -> None:
        if self._held:
            await outbox.renew(self._app.database, list(self._held), now() + LEASE_MS)

    async def cancel(self) -> None:
        await self._lanes.aclose()

    async def _run(self, offered: Lease) -> None:
        """If it fails, the lease runs out, and delivery goes on from the last attempt that was recorded."""
        lease = Lease(offered.stream, offered.webhook, _token())
        self._held.add(lease)
        try:
            with suppress(NotInstalled):
                await self._deliver(offered, lease)
        finally:
            self._held.remove(lease)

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
