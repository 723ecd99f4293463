"""Sending to URLs that players chose: leases, lanes and the connections that all kinds of delivery share."""

import asyncio
import secrets
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import ClassVar

from msgspec.structs import astuple

from domain.table.registry import NotInstalled
from infra.background import repeat, running
from infra.clock import now
from infra.outgoing.guard import read_networks
from infra.outgoing.sender import Sender, open_sender
from infra.postgres import channel_outbox, channels, outbox, webhooks
from infra.postgres.leases import Lease, Leases
from services.app import App
from services.deliveries import attempts
from services.notifications import attempts as notifying
from workers.lanes import Lanes

LEASE_MS = 5000
RENEW_SECONDS = 1
MOST_PER_PLAYER = 50
BATCH = 100
# After this long a delivery makes way, and its webhook goes to the back of the line.
TURN_MS = 2000


class Deliveries(ABC):
    leases: ClassVar[Leases]
    # Each holds a socket, and a process may have as few as 1,024 files.
    most_at_once: ClassVar[int]

    def __init__(self, app: App, sender: Sender, database_turn: asyncio.Semaphore) -> None:
        self._app = app
        self._sender = sender
        self._database_turn = database_turn
        self._lanes = Lanes(width=MOST_PER_PLAYER, most_at_once=self.most_at_once)
        self._held: set[Lease] = set()

    @abstractmethod
    async def _lease_due(self, token: str, until: int, most: int) -> list[tuple[Lease, str]]:
        """Each with its owner."""

    @abstractmethod
    async def _deliver(self, lease: Lease, row: bytes) -> None: ...

    async def claim(self) -> list[str]:
        leased = await self._lease_due(_token(), now() + LEASE_MS, min(BATCH, self._lanes.room))
        return [" ".join((*astuple(lease), owner)) for lease, owner in leased]

    async def start(self, due: list[str]) -> None:
        """The lease of one that waits long in its lane runs out, and another worker may claim it."""
        for claimed in due:
            scope, id_, token, *owner = claimed.split()  # The jobs of 0.1.0 name no owner.
            self._lanes.add("".join(owner), id_, partial(self._run, Lease(scope, id_, token)))

    async def renew(self) -> None:
        if self._held:
            await self.leases.renew(self._app.database, list(self._held), now() + LEASE_MS)

    async def cancel(self) -> None:
        await self._lanes.aclose()

    async def _run(self, offered: Lease) -> None:
        """If it fails, the lease runs out, and delivery goes on from the last attempt that was recorded."""
        lease, database = Lease(offered.scope, offered.id, _token()), self._app.database
        self._held.add(lease)
        try:
            async with self._database_turn:
                row = await self.leases.take_over(database, offered, lease.token, now() + LEASE_MS)
            if row is not None:
                with suppress(NotInstalled):
                    await self._deliver(lease, row)
                    async with self._database_turn:
                        await self.leases.release(database, lease)
        finally:
            self._held.remove(lease)


class Webhooks(Deliveries):
    leases = outbox.LEASES
    most_at_once = 600

    async def _lease_due(self, token: str, until: int, most: int) -> list[tuple[Lease, str]]:
        return await outbox.lease_due(self._app.database, token, now(), until, most, self._lanes.backed_up)

    async def _deliver(self, lease: Lease, row: bytes) -> None:
        hook: webhooks.Subscription | None = webhooks.decode(row)
        turn_ends = now() + TURN_MS
        while hook is not None and attempts.is_due(hook) and now() < turn_ends:
            async with self._database_turn:
                message = await attempts.next_message(self._app, hook)
            if message is None:
                return
            began = now()
            answer = await self._sender.post(*astuple(message.request))
            after, attempt = attempts.outcome(hook, message, answer, began, now())
            async with self._database_turn:
                hook = await outbox.record(self._app.database, lease, hook, after, attempt)


class Notifications(Deliveries):
    leases = channel_outbox.LEASES
    most_at_once = 200

    async def _lease_due(self, token: str, until: int, most: int) -> list[tuple[Lease, str]]:
        busy = self._lanes.backed_up
        return await channel_outbox.lease_due(self._app.database, token, now(), until, most, busy)

    async def _deliver(self, lease: Lease, row: bytes) -> None:
        async with self._database_turn:
            attempt = await notifying.prepare(self._app, lease, channels.decode(row))
        if attempt is not None:
            answer = await self._sender.post(*astuple(attempt.request))
            async with self._database_turn:
                await notifying.conclude(self._app, lease, attempt, answer)


def _token() -> str:
    return secrets.token_hex(8)


@asynccontextmanager
async def open_deliveries(app: App) -> AsyncIterator[tuple[Webhooks, Notifications]]:
    # Timers share the pool, and must never queue behind deliveries.
    database_turn = asyncio.Semaphore(max(1, app.settings.database_connections // 3))
    async with open_sender(read_networks(app.settings.webhook_allowed_networks)) as sender:
        both = Webhooks(app, sender, database_turn), Notifications(app, sender, database_turn)
        try:
            async with running(*(repeat(one.renew, RENEW_SECONDS) for one in both)):
                yield both
        finally:
            for one in both:
                await one.cancel()
