"""A campaign's webhook follows each of its tables through a branch: a webhook with the same receiver."""

from collections.abc import Iterable, Sequence

from msgspec import json

from domain.campaign.events import TableOpened
from domain.kernel.audience import SPECTATORS
from domain.kernel.messages import type_of
from infra import ids
from infra.clock import now
from infra.postgres import webhooks
from infra.postgres.database import Connection
from infra.postgres.webhooks import WEBHOOK, Subscription
from services.app import App
from services.deliveries.access import HookEvent


async def add(
    connection: Connection, parent: Subscription, tables: Iterable[str], *, from_start: bool
) -> None:
    """Harmless twice. The caller holds the owner, so the secret that is copied is not being replaced."""
    for table in sorted(tables):
        head = await webhooks.hook_stream(connection, table, SPECTATORS)
        branch = ids.id_for_request(WEBHOOK, parent.id, table)
        await webhooks.insert_branch(
            connection, parent, table, branch, head, 0 if from_start else head, now()
        )


async def follow_opened(app: App, hook: Subscription, events: Sequence[HookEvent]) -> None:
    opened = [json.decode(e.data, type=TableOpened).table for e in events if e.type == type_of(TableOpened)]
    if opened and not hook.repeating:
        async with app.database.transaction() as connection:
            if await webhooks.hold_owner(connection, hook.player):
                await add(connection, hook, opened, from_start=True)
