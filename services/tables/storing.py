"""Storing a table's decision: its events, its due time and its projections, in one transaction."""

from collections.abc import Sequence

from msgspec import Struct

from domain.campaign.tables import concerns_campaign
from domain.kernel.audience import only
from domain.kernel.feed import Entry, Position, number
from domain.kernel.messages import Command
from domain.table.bots import awaited_bot
from domain.table.decision import Decision
from domain.table.state import Actor, Table
from domain.table.timing import next_due
from domain.table.view import awaited
from infra.postgres.appends import Append, RequestKey
from services.app import App
from services.campaigns.storing import store_with_campaign
from services.streams.cache import Head
from services.tables.projections import projections


class Stored(Struct, frozen=True):
    """A command's events, and the table after them."""

    head: Head[Table]
    entries: Sequence[Entry]


def due_at(table: Table, now: int) -> int | None:
    """When a worker should next look at the table."""
    return now if awaited_bot(table) else next_due(table)


def append_for(
    table_id: str,
    before: Head[Table] | None,
    decision: Decision,
    actor: Actor,
    command: Command,
    request: RequestKey | None = None,
) -> Append:
    return Append(
        stream=table_id,
        entries=number(decision.facts, before.position if before else Position(), decision.now),
        command=command,
        player=actor.player,
        bot_seat=actor.bot_seat,
        request=request,
        due_at=due_at(decision.table, decision.now),
        awaited=only(*awaited(decision.table)),
    )


def publish(app: App, before: Head[Table] | None, table: Table, append: Append) -> Stored:
    """Only after the commit."""
    head = (before or Head(append.stream, table, ())).after(table, append.entries)
    app.tables.remember(head)
    app.wakeups.announce(head.id, head.position.version)
    if before is None or before.state.roster is not table.roster:
        for player in table.roster.members ^ (before.state.roster.members if before else frozenset()):
            app.wakeups.announce(player)
    return Stored(head, append.entries)


async def store(
    app: App,
    table_id: str,
    before: Head[Table] | None,
    decision: Decision,
    actor: Actor,
    command: Command,
    request: RequestKey | None = None,
) -> Stored:
    """Raises `Conflict` unless the table is still as in `before`, or does not yet exist without it.

    A table's campaign is changed here too, and may raise `Conflict` or refuse a newcomer.
    """
    table, earlier = decision.table, before.state if before else None
    append = append_for(table_id, before, decision, actor, command, request)
    if earlier is not None and earlier.roster is table.roster:
        await app.appender.append(append)
    elif (campaign_id := table.setup.campaign) is not None and concerns_campaign(earlier, table):
        await store_with_campaign(app, campaign_id, earlier, table, append, projections(table_id, table))
    else:
        await app.appender.append_together([append], projections(table_id, table))
    return publish(app, before, table, append)
