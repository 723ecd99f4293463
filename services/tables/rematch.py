"""Laying an ended table again. The old table's stream names the new one, so it happens once."""

import secrets

from domain.table.commands import Create, Rematch
from domain.table.creation import create
from domain.table.decide import decide
from domain.table.rematch import rematch_setup, require_may_ask
from domain.table.state import Actor, Table
from infra import ids
from infra.clock import now
from infra.postgres.players import Grant
from services.access import Visitor, may_see, no_such_table, visit, visit_campaign
from services.allowances import in_turn
from services.app import App
from services.streams.cache import Head
from services.streams.changes import table_change
from services.streams.retrying import retry_on_conflict
from services.tables.creation import require_reach, setup_within_limits
from services.tables.storing import store


async def rematch(app: App, grant: Grant, table_id: str, *, rotate: bool) -> Head[Table]:
    visitor = Visitor(grant)

    async def attempt() -> Head[Table]:
        old = await app.tables.fresh(table_id)
        if old is None or not (await may_see(app, old, visitor) or _had_left(old, visitor)):
            raise no_such_table()
        require_may_ask(old.state, grant.player)
        new_id = old.state.rematch or ids.new_id(ids.TABLE)
        require_reach(grant, new_id, old.state.setup.campaign)
        if old.state.rematch:
            return await visit(app, new_id, visitor)
        return await _lay(app, grant, old, new_id, rotate)

    async with in_turn(app, grant), app.tables.lock(table_id):
        return await retry_on_conflict(attempt, "table")


def _had_left(old: Head[Table], visitor: Visitor) -> bool:
    return visitor.reaches(old) and any(seat.away == visitor.player for seat in old.state.roster.seats)


async def _lay(app: App, grant: Grant, old: Head[Table], new_id: str, rotate: bool) -> Head[Table]:
    table, campaign_id, actor = old.state, old.state.setup.campaign, Actor(grant.player)
    accounts = await app.players.names(table.roster.involved)
    barred = {player for player, name in accounts.items() if name is None}
    if campaign_id:
        barred |= (await visit_campaign(app, campaign_id, grant)).state.removed
    fresh = setup_within_limits(app, host=grant.player, practice_seed=secrets.token_hex(16))
    setup = rematch_setup(table, old.id, fresh, rotate=rotate, barred=barred)
    # These rules have checked these options once, which for a large map takes a while.
    pinned = table.setup.options if setup.rules_version == table.setup.rules_version else None
    created = create(table.game, setup, secrets.token_bytes(32), now(), pinned)
    command = Rematch(new_id)
    noted = table_change(app.tables, old.id, old, decide(table, actor, command, now()), actor, command)
    return (await store(app, new_id, None, created, actor, Create(), alongside=(noted,))).head
