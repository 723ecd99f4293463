from collections.abc import Awaitable
from functools import partial

from domain.campaign.tables import concerns_campaign
from domain.kernel.messages import Command
from domain.table.commands import Create, Sit
from domain.table.decision import Decision
from domain.table.state import Actor, Table
from infra.postgres.appends import RequestKey
from services.allowances import admit, admit_to_table
from services.app import App
from services.streams.cache import Head
from services.streams.changes import table_change
from services.streams.storing import Change, Stored
from services.tables.in_campaign import commit_with_campaign


def _admitting(app: App, change: Change[Table], player: str) -> Change[Table]:
    before, after = change.before.state.roster if change.before else None, change.state.roster
    # A table that she is already counted at costs nothing more.
    if isinstance(change.append.command, Create | Sit) and not (
        before and player in (before.host, *before.players)
    ):
        return change.provided(partial(admit_to_table, app=app, player=player))
    if before and player in after.members - before.members:
        return change.provided(partial(admit, player=player))
    return change


def store(
    app: App,
    table_id: str,
    before: Head[Table] | None,
    decision: Decision,
    actor: Actor,
    command: Command,
    request: RequestKey | None = None,
    alongside: tuple[Change[Table], ...] = (),
) -> Awaitable[Stored[Table]]:
    """Raises `Conflict` unless the table is still as in `before`, or does not yet exist without it.

    A table's campaign is changed here too, and may raise `Conflict` or refuse a newcomer.
    """
    change = table_change(app.tables, table_id, before, decision, actor, command, request)
    if change.projections and actor.player:
        change = _admitting(app, change, actor.player)
    table, campaign_id = change.state, change.state.setup.campaign
    # Without projections the roster is as it was, and only the roster concerns a campaign.
    if campaign_id and change.projections and concerns_campaign(before.state if before else None, table):
        return commit_with_campaign(app, campaign_id, change, *alongside)
    return app.store.commit(change, *alongside)
