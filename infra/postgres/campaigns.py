"""The campaigns' projection: a row per campaign, and who belongs to it."""

from msgspec import Struct

from domain.campaign.state import Campaign, MemberRole
from infra import ids
from infra.postgres.database import Connection, Database

PROJECTIONS = ("campaigns", "campaign_members")


class CampaignRow(Struct, frozen=True):
    id: str
    name: str
    owner: str
    members: int
    created_at: int
    role: MemberRole


def is_projected_alike(one: Campaign, other: Campaign) -> bool:
    return (one.name, one.members, one.removed) == (other.name, other.members, other.removed)


async def project(connection: Connection, campaign_id: str, campaign: Campaign) -> None:
    await connection.execute(
        """INSERT INTO campaigns (id, name, owner, members, created_at) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (id) DO UPDATE SET name = $2, owner = $3, members = $4, created_at = $5""",
        campaign_id,
        campaign.name,
        campaign.owner,
        len(campaign.members),
        campaign.created_at,
    )
    roles = {**dict.fromkeys(campaign.removed, "removed"), **campaign.members}
    await connection.execute(
        """WITH gone AS (DELETE FROM campaign_members WHERE campaign = $1 AND player <> ALL($2))
        INSERT INTO campaign_members AS old (campaign, player, role)
        SELECT $1, player, role FROM unnest($2::text[], $3::text[]) AS m (player, role)
        ON CONFLICT (campaign, player) DO UPDATE SET role = excluded.role WHERE old.role <> excluded.role""",
        campaign_id,
        list(roles),
        list(roles.values()),
    )


async def campaigns_of(
    database: Database,
    player: str,
    *,
    only: str | None = None,
    before: tuple[int, str] | None = None,
    limit: int | None = None,
) -> list[CampaignRow]:
    """Newest first."""
    rows = await database.fetch(
        """SELECT c.*, m.role FROM campaign_members m JOIN campaigns c ON c.id = m.campaign
        WHERE m.player = $1 AND m.role <> 'removed' AND ($2::text IS NULL OR c.id = $2)
          AND ($3::bigint IS NULL OR (c.created_at, c.id) < ($3, $4))
        ORDER BY c.created_at DESC, c.id DESC LIMIT $5""",
        player,
        only,
        *(before or (None, None)),
        limit,
    )
    return [CampaignRow(**row) for row in rows]


async def count_of(connection: Connection, player: str) -> int:
    sql = "SELECT count(*) FROM campaign_members WHERE player = $1 AND role <> 'removed'"
    count: int = await connection.fetchval(sql, player)
    return count


async def all_ids(database: Database) -> list[str]:
    """From the streams, since the projection may be what is wrong."""
    rows = await database.fetch("SELECT id FROM streams WHERE starts_with(id, $1)", f"{ids.CAMPAIGN}_")
    return [row["id"] for row in rows]


async def reproject(
    database: Database, campaign_id: str, campaign: Campaign, version: int, due_at: int | None
) -> bool:
    """Does nothing, and returns False, if the stream has moved past `version`."""
    async with database.transaction() as connection:
        held = await connection.fetchval(
            "UPDATE streams SET due_at = $3 WHERE id = $1 AND version = $2 RETURNING true",
            campaign_id,
            version,
            due_at,
        )
        if held:
            await connection.execute("DELETE FROM snapshots WHERE stream = $1", campaign_id)
            await project(connection, campaign_id, campaign)
    return bool(held)


async def drop_orphans(database: Database) -> None:
    await database.execute(
        """WITH gone AS (DELETE FROM campaigns c WHERE NOT EXISTS (SELECT FROM streams WHERE id = c.id))
        DELETE FROM campaign_members m WHERE NOT EXISTS (SELECT FROM streams WHERE id = m.campaign)"""
    )
