"""Founding a campaign, joining it, and running a member's command in it."""

import secrets
from contextlib import AsyncExitStack

from domain.campaign.commands import Create, Join
from domain.campaign.decide import REACHING_TABLES, create, decide, table_orders
from domain.campaign.members import admits
from domain.campaign.state import Campaign
from domain.kernel.messages import Command
from domain.table.decide import decide as decide_at_table
from domain.table.state import SERVER, Table
from infra import ids
from infra.clock import now
from infra.errors import Unavailable
from infra.postgres import campaigns
from infra.postgres.appends import Conflict, RequestKey
from services.access import no_such_campaign
from services.app import App
from services.campaigns.storing import StoredInCampaign, follow_unless_stale, store_campaign
from services.campaigns.timers import settle_timers
from services.errors import OverLimit
from services.streams.cache import Head
from services.streams.idempotency import original_entries
from services.tables.commands import MAX_ATTEMPTS
from services.tables.deadlines import settle_deadlines
from services.tables.projections import projections
from services.tables.storing import append_for, publish

MAX_CAMPAIGNS_EACH = 100


async def _require_allowance(app: App, player: str) -> None:
    if app.settings.limited and len(await campaigns.campaigns_of(app.database, player)) >= MAX_CAMPAIGNS_EACH:
        raise OverLimit("campaign-limit", f"The limit is {MAX_CAMPAIGNS_EACH} campaigns. Leave one.", 60)


async def create_campaign(
    app: App, player: str, command: Create, request: RequestKey | None
) -> Head[Campaign]:
    campaign_id = ids.id_for_request(ids.CAMPAIGN, player, request.key if request else None)
    stored = await _repeated(app, campaign_id, player, request)
    if stored is None:
        await _require_allowance(app, player)
        decision = create(player, command, secrets.token_bytes(32), now())
        try:
            stored = await store_campaign(app, campaign_id, None, decision, player, command, request)
        except Conflict:
            stored = await _repeated(app, campaign_id, player, request)
    if stored is None:
        raise no_such_campaign()
    return stored.head


async def run_campaign_command(
    app: App,
    campaign_id: str,
    player: str,
    command: Command,
    request: RequestKey | None = None,
    invite: str | None = None,
) -> StoredInCampaign:
    """`invite` goes with `Join`, the one command for someone who is not yet a member."""
    for _ in range(MAX_ATTEMPTS):
        try:
            async with AsyncExitStack() as locks:
                # Tables before the campaign, as when a table's own command takes both locks.
                tables = await _lock_tables(app, locks, campaign_id, player, command)
                await locks.enter_async_context(app.campaigns.lock(campaign_id))
                head = await app.campaigns.fresh(campaign_id)
                if repeat := await _repeated(app, campaign_id, player, request):
                    return repeat
                if head is None or not (player in head.state.members or admits(head.state, invite or "")):
                    raise no_such_campaign()
                if isinstance(command, Join):
                    await _require_allowance(app, player)
                return await _attempt(app, await settle_timers(app, head), tables, player, command, request)
        except Conflict:
            continue
    raise Unavailable("Too many commands are competing for this campaign.")


async def _lock_tables(
    app: App, locks: AsyncExitStack, campaign_id: str, player: str, command: Command
) -> dict[str, Head[Table] | None]:
    head = await app.campaigns.fresh(campaign_id) if isinstance(command, REACHING_TABLES) else None
    tables = {}
    for table_id in table_orders(head.state, player, command) if head else ():
        await locks.enter_async_context(app.tables.lock(table_id))
        table = await app.tables.fresh(table_id)
        tables[table_id] = table and await settle_deadlines(app, table)
    return tables


async def _attempt(
    app: App,
    head: Head[Campaign],
    tables: dict[str, Head[Table] | None],
    player: str,
    command: Command,
    request: RequestKey | None,
) -> StoredInCampaign:
    """A command and its orders to tables are one transaction, so no crash can leave someone half removed."""
    decision = decide(head.state, player, command, now(), secrets.token_hex(6))
    changes, writes = [], []
    for table_id, order in table_orders(head.state, player, command).items():
        if table_id not in tables:
            raise Conflict  # She sat down there meanwhile.
        if (before := tables[table_id]) is None:
            continue
        obeyed = decide_at_table(before.state, SERVER, order, decision.now)
        if not obeyed.facts:
            raise Conflict  # The table has changed since it was read.
        append = append_for(table_id, before, obeyed, SERVER, order)
        await follow_unless_stale(app, decision, append, before.state, obeyed.table)
        changes.append((before, obeyed.table, append))
        writes += projections(table_id, obeyed.table)
    appends = [append for _, _, append in changes]
    stored = await store_campaign(
        app, head.id, head, decision, player, command, request, appends=appends, writes=writes
    )
    for before, table, append in changes:
        publish(app, before, table, append)
    return stored


async def _repeated(
    app: App, campaign_id: str, player: str, request: RequestKey | None
) -> StoredInCampaign | None:
    entries = await original_entries(app.database, campaign_id, player, request)
    head = await app.campaigns.fresh(campaign_id) if entries else None
    if head is None:
        return None
    if player in head.state.members:
        return StoredInCampaign(head, entries)
    # She has lost her access since. Only the command by which she gave it up is answered again.
    then = await app.campaigns.as_of(campaign_id, entries[-1].version)
    if player in then.state.members:
        raise no_such_campaign()
    return StoredInCampaign(then, entries)
