"""Creating a table, within the limits on open ones."""

import secrets
from typing import Any

from msgspec.structs import replace

from domain.kernel.game import AnyGame
from domain.kernel.refusal import Forbidden
from domain.table.commands import Create
from domain.table.creation import Setup, create
from domain.table.state import Actor, Table
from infra import ids
from infra.clock import now
from infra.postgres.appends import RequestKey
from infra.postgres.players import Grant
from services.access import Visitor, visit_campaign
from services.allowances import in_turn
from services.app import App
from services.streams.cache import Head
from services.streams.idempotency import id_for_creation
from services.streams.retrying import retry_on_conflict
from services.tables.commands import repeated
from services.tables.pinning import pinned_if_bulky
from services.tables.storing import store


def require_reach(grant: Grant, table_id: str, campaign_id: str | None) -> None:
    if not grant.covers(table_id, campaign_id):
        raise Forbidden("narrow-token", "This token does not reach as far as a new table.")


def setup_within_limits(app: App, **chosen: Any) -> Setup:
    chat_limit = app.settings.chat_limit if app.settings.limited else None
    return Setup(lobby_seconds=app.settings.lobby_seconds, chat_limit=chat_limit, **chosen)


async def create_table(
    app: App, grant: Grant, game: AnyGame, setup: Setup, request: RequestKey | None
) -> Head[Table]:
    table_id = await id_for_creation(app.database, ids.TABLE, grant.player, request)
    require_reach(grant, table_id, setup.campaign)

    async def attempt() -> Head[Table]:
        if stored := await repeated(app, table_id, Visitor(grant), request):
            return stored.head
        words = setup.words
        if setup.campaign is not None:
            campaign = (await visit_campaign(app, setup.campaign, grant)).state
            words = words or (campaign.words if campaign.words in game.wordings else None)
        pinned = await pinned_if_bulky(app.workshop, game.id, setup)
        decision = create(game, replace(setup, words=words), secrets.token_bytes(32), now(), pinned)
        return (await store(app, table_id, None, decision, Actor(grant.player), Create(), request)).head

    # A conflict is a repeat of this request, or another change in the campaign.
    async with in_turn(app, grant):
        return await retry_on_conflict(attempt, "table")
