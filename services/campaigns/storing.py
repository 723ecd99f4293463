"""Storing a campaign's decision, together with whatever its tables store in the same transaction."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from domain.campaign.careers import CAREERS
from domain.campaign.clocks import next_due
from domain.campaign.commands import FollowTable
from domain.campaign.decision import CampaignDecision
from domain.campaign.state import Campaign
from domain.campaign.tables import follow
from domain.kernel.feed import Entry, Position, number
from domain.kernel.messages import Command
from domain.table.commands import Sit
from domain.table.state import Table
from infra.postgres import campaigns, streams
from infra.postgres.appends import Append, Conflict, RequestKey, Write
from services.access import no_such_campaign
from services.app import App
from services.streams.cache import Head


class StoredInCampaign(Struct, frozen=True):
    """A command's events, and the campaign after them."""

    head: Head[Campaign]
    entries: Sequence[Entry]


async def store_campaign(
    app: App,
    campaign_id: str,
    before: Head[Campaign] | None,
    decision: CampaignDecision,
    player: str | None,
    command: Command,
    request: RequestKey | None = None,
    *,
    appends: Sequence[Append] = (),
    writes: Sequence[Write] = (),
) -> StoredInCampaign:
    """Raises `Conflict`, having stored nothing, if the campaign or a stream of `appends` has moved on."""
    campaign = decision.campaign
    entries = number(decision.facts, before.position if before else Position(), decision.now)
    append = Append(
        stream=campaign_id,
        entries=entries,
        command=command,
        player=player,
        request=request,
        due_at=next_due(campaign),
    )
    if before is None or not campaigns.is_projected_alike(before.state, campaign):
        writes = [*writes, partial(campaigns.project, campaign_id=campaign_id, campaign=campaign)]
    if appends or writes:
        await app.appender.append_together([append, *appends], writes)
    else:
        await app.appender.append(append)
    head = (before or Head(campaign_id, campaign, ())).after(campaign, entries)
    app.campaigns.remember(head)
    app.wakeups.announce(campaign_id, head.position.version)
    if before is not None and before.state.members is not campaign.members:
        # Her own topic reaches the streams of tables that she only watches.
        gone = before.state.members.keys() - campaign.members.keys()
        for departed in gone | (campaign.removed - before.state.removed):
            app.wakeups.announce(departed)
    return StoredInCampaign(head, entries)


async def follow_unless_stale(
    app: App, decision: CampaignDecision, append: Append, before: Table | None, after: Table
) -> None:
    """The campaign was read after the table. If the table has moved on since, the two need not agree."""
    if before is not None:
        versions = await streams.versions(app.database, [append.stream])
        if versions.get(append.stream) != append.expected_version:
            raise Conflict
    follow(decision, append.stream, before, after)


async def store_with_campaign(
    app: App, campaign_id: str, before: Table | None, after: Table, append: Append, writes: Sequence[Write]
) -> None:
    """Stores a table's append and all that it does to its campaign, or neither: a hunt pays once."""
    async with app.campaigns.lock(campaign_id):
        head = await app.campaigns.fresh(campaign_id)
        if head is None:
            raise no_such_campaign()
        if isinstance(sit := append.command, Sit) and sit.character is not None:
            character = head.state.characters.get(sit.character)
            if character is None or CAREERS.as_sheet(character.career) != sit.sheet:
                raise Conflict  # She changed after her sheet was read.
        decision = CampaignDecision(head.state, append.entries[-1].at)
        await follow_unless_stale(app, decision, append, before, after)
        command = FollowTable(append.stream)
        await store_campaign(
            app, campaign_id, head, decision, append.player, command, appends=[append], writes=writes
        )
