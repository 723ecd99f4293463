from domain.campaign.clocks import next_due
from domain.campaign.evolve import replay
from infra.postgres import campaigns, streams
from infra.postgres.database import Database


async def rebuild_campaigns(database: Database) -> int:
    """Remakes every campaign's projection and due time from its events, safely beside a running server."""
    await campaigns.drop_orphans(database)
    campaign_ids = await campaigns.all_ids(database)
    for campaign_id in campaign_ids:
        await _rebuild(database, campaign_id)
    return len(campaign_ids)


async def _rebuild(database: Database, campaign_id: str) -> None:
    campaign, version = None, 0
    while True:
        async for entries in streams.stretches(database, campaign_id, version):
            campaign, version = replay(campaign, entries), entries[-1].version
        if not campaign or await campaigns.reproject(
            database, campaign_id, campaign, version, next_due(campaign)
        ):
            return
