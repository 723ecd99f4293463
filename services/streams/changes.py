"""What is stored for a table's decision and for a campaign's: events, the next due time and projections."""

from functools import partial

from domain.campaign import clocks
from domain.campaign.decision import CampaignDecision
from domain.campaign.state import Campaign
from domain.kernel.audience import only
from domain.kernel.feed import Position, number
from domain.kernel.messages import Command
from domain.table.bots import awaited_bot
from domain.table.decision import Decision
from domain.table.state import Actor, Table
from domain.table.timing import next_due
from domain.table.view import awaited
from infra.postgres import campaigns, channels, history, lobby, pictures
from infra.postgres.appends import Append, RequestKey, Write
from services.streams.cache import Head, StreamCache
from services.streams.storing import Change


def due_at(table: Table, now: int) -> int | None:
    """When a worker should next look at the table."""
    return now if awaited_bot(table) else next_due(table)


def table_projections(table_id: str, table: Table) -> list[Write]:
    """Written with each command that changes who is at a table, or its status."""
    projects = [lobby.project, history.project] if table.roster.ended else [lobby.project]
    return [partial(project, table_id=table_id, table=table) for project in projects]


def table_change(
    cache: StreamCache[Table],
    table_id: str,
    before: Head[Table] | None,
    decision: Decision,
    actor: Actor,
    command: Command,
    request: RequestKey | None = None,
) -> Change[Table]:
    table = decision.table
    append = Append(
        stream=table_id,
        entries=number(decision.facts, before.position if before else Position(), decision.now),
        command=command,
        player=actor.player,
        bot_seat=actor.bot_seat,
        request=request,
        due_at=due_at(table, decision.now),
        awaited=only(*awaited(table)),
    )
    if before is not None and before.state.roster == table.roster and before.state.rules is table.rules:
        return Change(cache, before, table, append)
    affected = table.roster.members ^ (before.state.roster.members if before else frozenset())
    writes = table_projections(table_id, table)
    writes.append(partial(channels.follow_table, table_id=table_id, at=decision.now))
    if before is None:
        writes.append(partial(pictures.give_to_table, table_id=table_id, table=table))
    return Change(cache, before, table, append, writes, affected)


def campaign_change(
    cache: StreamCache[Campaign],
    campaign_id: str,
    before: Head[Campaign] | None,
    decision: CampaignDecision,
    player: str | None,
    command: Command,
    request: RequestKey | None = None,
) -> Change[Campaign]:
    campaign = decision.campaign
    append = Append(
        stream=campaign_id,
        entries=number(decision.facts, before.position if before else Position(), decision.now),
        command=command,
        player=player,
        request=request,
        due_at=clocks.next_due(campaign),
    )
    if before is not None and campaigns.is_projected_alike(before.state, campaign):
        return Change(cache, before, campaign, append)
    earlier = before.state if before else campaign
    # A player's own topic reaches the streams of tables that she only watches.
    gone = (earlier.members.keys() - campaign.members.keys()) | (campaign.removed - earlier.removed)
    project = partial(campaigns.project, campaign_id=campaign_id, campaign=campaign)
    follow = partial(channels.follow_campaign, campaign_id=campaign_id, at=decision.now)
    return Change(cache, before, campaign, append, [project, follow], gone)
