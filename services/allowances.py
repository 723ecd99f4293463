"""Limits on how many tables and campaigns a player is in, counted in the transaction that adds one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from infra.postgres import campaigns, lobby, players
from infra.postgres.database import Connection
from infra.postgres.players import Grant
from services.app import App
from services.errors import OverLimit
from services.player_cache import revoked

MAX_CAMPAIGNS_EACH = 100


@asynccontextmanager
async def in_turn(app: App, grant: Grant) -> AsyncIterator[None]:
    """Her transactions would wait for each other anyway. Here they do so without holding a connection."""
    async with app.limits.turn("joining", grant.player):
        await app.players.confirm(grant)
        yield


async def admit(connection: Connection, player: str) -> None:
    """Until the commit, her account cannot be deleted and she can join nothing else."""
    if not await players.hold_for_joining(connection, player):
        raise revoked()


async def admit_to_table(connection: Connection, app: App, player: str) -> None:
    """After the table's projection, so that the count includes it."""
    await admit(connection, player)
    limit = app.settings.table_limit
    if app.settings.limited and await lobby.count_open(connection, player) > limit:
        raise OverLimit("table-limit", f"The limit is {limit} open tables. Finish, leave or abandon one.", 60)


async def admit_to_campaign(connection: Connection, app: App, player: str) -> None:
    await admit(connection, player)
    if app.settings.limited and await campaigns.count_of(connection, player) > MAX_CAMPAIGNS_EACH:
        raise OverLimit("campaign-limit", f"The limit is {MAX_CAMPAIGNS_EACH} campaigns. Leave one.", 60)
