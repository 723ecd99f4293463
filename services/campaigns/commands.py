"""Founding a campaign, joining it, and running a member's command in it."""

import secrets
from contextlib import AsyncExitStack
from functools import partial

from domain.campaign.commands import Create, Import, Join, Leave, Say
from domain.campaign.decide import REACHING_TABLES, create, decide, tables_reached
from domain.campaign.library import bytes_shelved
from domain.campaign.members import admits
from domain.campaign.offers import campaign_actions
from domain.campaign.state import Campaign
from domain.kernel.messages import Command
from domain.table.decide import decide as decide_at_table
from domain.table.state import SERVER, Table
from infra import ids
from infra.clock import now
from infra.postgres.appends import Conflict, RequestKey
from services.access import no_such_campaign
from services.admission.blank_text import require_text
from services.admission.names import require_own_member_name, require_own_seat_name, require_readable
from services.allowances import admit_to_campaign
from services.app import App
from services.campaigns.timers import settle_timers
from services.streams import idempotency
from services.streams.cache import Head, if_installed
from services.streams.changes import campaign_change, table_change
from services.streams.retrying import retry_on_conflict
from services.streams.storing import Stored
from services.tables.deadlines import settle_deadlines
from services.tables.in_campaign import follow_unless_stale


async def create_campaign(
    app: App, player: str, command: Create, request: RequestKey | None
) -> Head[Campaign]:
    campaign_id = await idempotency.id_for_creation(app.database, ids.CAMPAIGN, player, request)

    async def attempt() -> Stored[Campaign]:
        if repeat := await _repeated(app, campaign_id, player, request):
            return repeat
        require_readable(command.name)
        require_readable(command.member_name, "member_name")
        decision = create(player, command, secrets.token_bytes(32), now())
        change = campaign_change(app.campaigns, campaign_id, None, decision, player, command, request)
        return await app.store.commit(change.provided(partial(admit_to_campaign, app=app, player=player)))

    # A conflict is a repeat of this request.
    return (await retry_on_conflict(attempt, "campaign")).head


async def run_campaign_command(
    app: App,
    campaign_id: str,
    player: str,
    command: Command,
    request: RequestKey | None = None,
    invite: str | None = None,
) -> Stored[Campaign]:
    """`invite` goes with `Join`, the one command for someone who is not yet a member."""

    async def attempt() -> Stored[Campaign]:
        async with AsyncExitStack() as locks:
            # Tables before the campaign, as when a table's own command takes both locks.
            tables = await _lock_tables(app, locks, campaign_id, player, command)
            await locks.enter_async_context(app.campaigns.lock(campaign_id))
            head = await app.campaigns.fresh(campaign_id)
            if repeat := await _repeated(app, campaign_id, player, request):
                return repeat
            if head is None or not (player in head.state.members or admits(head.state, invite or "")):
                raise no_such_campaign()
            return await _decide_and_store(
                app, await settle_timers(app, head), tables, player, command, request
            )

    return await retry_on_conflict(attempt, "campaign")


async def _lock_tables(
    app: App, locks: AsyncExitStack, campaign_id: str, player: str, command: Command
) -> dict[str, Head[Table] | None]:
    head = await app.campaigns.fresh(campaign_id) if isinstance(command, REACHING_TABLES) else None
    tables = {}
    for table_id in tables_reached(head.state, player, command) if head else ():
        await locks.enter_async_context(app.tables.lock(table_id))
        # Anyone may always leave. But a removal that left her seat would give her a way back in.
        reading = app.tables.fresh(table_id)
        table = await (if_installed(reading) if isinstance(command, Leave) else reading)
        tables[table_id] = table and await settle_deadlines(app, table)
    return tables


async def _decide_and_store(
    app: App,
    head: Head[Campaign],
    tables: dict[str, Head[Table] | None],
    player: str,
    command: Command,
    request: RequestKey | None,
) -> Stored[Campaign]:
    """A command and its orders to tables are one transaction, so no crash can leave someone half removed."""
    # An import's text was checked as its file was read, and its events hold all of it.
    asked = Import() if isinstance(command, Import) else command
    require_text(asked, lambda: campaign_actions(head.state, player))
    reached = {table_id: table.state for table_id, table in tables.items() if table}
    decision = decide(head.state, player, command, now(), secrets.token_hex(6), reached)
    require_own_member_name(head.state, decision.facts)
    if isinstance(command, Say):
        app.limits.count_campaign_message(head.id, player)
    if size := bytes_shelved(decision.facts):
        app.limits.count_library_bytes(player, size)
    at_tables = []
    for table_id, order in decision.orders.items():
        if table_id not in tables:
            raise Conflict  # She sat down there meanwhile.
        if (before := tables[table_id]) is None:
            continue
        obeyed = decide_at_table(before.state, SERVER, order, decision.now)
        if not obeyed.facts:
            raise Conflict  # The table has changed since it was read.
        require_own_seat_name(before.state, obeyed.facts)
        at_tables.append(table_change(app.tables, table_id, before, obeyed, SERVER, order))
        await follow_unless_stale(app, decision, at_tables[-1])
    change = campaign_change(app.campaigns, head.id, head, decision, player, asked, request)
    if isinstance(command, Join):
        change = change.provided(partial(admit_to_campaign, app=app, player=player))
    return await app.store.commit(change, *at_tables)


async def _repeated(
    app: App, campaign_id: str, player: str, request: RequestKey | None
) -> Stored[Campaign] | None:
    async def is_member(head: Head[Campaign]) -> bool:
        return player in head.state.members

    return await idempotency.repeated(
        app.campaigns,
        campaign_id,
        player,
        request,
        may_see=is_member,
        members=lambda campaign: campaign.members,
        not_found=no_such_campaign,
    )
