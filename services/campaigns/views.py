"""Looking at campaigns: one in full, or all of a player's."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from domain.campaign.standings import Standing, standings
from domain.campaign.state import Campaign, MemberRole
from domain.campaign.view import CampaignCharacter, CampaignView, campaign_view, character_view
from domain.kernel.clock import Timestamp, timestamp
from infra.postgres import campaigns
from infra.postgres.campaigns import CampaignRow
from infra.postgres.players import Grant
from services.app import App
from services.campaigns.merging import CampaignFeedEvent
from services.streams.cache import Head


class CampaignSummary(Struct, frozen=True):
    """A campaign in a list."""

    id: str
    name: str
    owner: str
    role: Annotated[MemberRole, Meta(description="Your own.")]
    members: Annotated[int, Meta(description="How many it has.")]
    created_at: Timestamp


class CampaignExport(Struct, frozen=True):
    """A player's part in a campaign."""

    id: str
    name: str
    role: MemberRole
    member_name: str
    characters: list[CampaignCharacter]
    events: Annotated[list[CampaignFeedEvent], Meta(description="Your feed of the campaign's own events.")]


async def view_of(app: App, head: Head[Campaign], player: str) -> CampaignView:
    accounts = await app.players.names(head.state.members)
    return campaign_view(head.id, head.state, head.position, player, accounts)


async def standings_of(app: App, campaign: Campaign) -> list[Standing]:
    return standings(campaign, await app.players.names(campaign.names))


async def find_campaigns(
    app: App, grant: Grant, before: tuple[int, str] | None, limit: int
) -> list[CampaignRow]:
    if grant.table_id is not None:
        return []
    return await campaigns.campaigns_of(
        app.database, grant.player, only=grant.campaign_id, before=before, limit=limit
    )


def summaries(rows: Sequence[CampaignRow]) -> list[CampaignSummary]:
    return [CampaignSummary(r.id, r.name, r.owner, r.role, r.members, timestamp(r.created_at)) for r in rows]


async def export_campaigns(app: App, player: str) -> list[CampaignExport]:
    """Without their events, which may be too many to hold."""
    exports = []
    for row in await campaigns.campaigns_of(app.database, player):
        if head := await app.campaigns.fresh(row.id):
            own = [character_view(c) for c in head.state.characters.values() if c.player == player]
            exports.append(CampaignExport(row.id, row.name, row.role, head.state.names[player], own, []))
    return exports
