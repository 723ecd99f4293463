"""Pictures, and who may see each."""

from contextlib import suppress

import asyncpg

from domain.table.state import Table
from infra.postgres.database import Connection, Database

# Picture $1, if player $2 uploaded it, or has it in a saved map or at a table. Knowing its id is not enough.
_HERS = """SELECT {} FROM pictures WHERE id = $1 AND (
    EXISTS (SELECT FROM picture_uploads WHERE player = $2 AND picture = $1)
    OR EXISTS (
        SELECT FROM saved_maps s WHERE picture = $1 AND (player = $2 OR EXISTS (
            SELECT FROM campaign_members m
            WHERE m.campaign = s.campaign AND m.player = $2 AND role <> 'removed'
        ))
    )
    OR EXISTS (
        SELECT FROM table_pictures p JOIN table_members USING (table_id) JOIN tables t ON t.id = p.table_id
        WHERE picture = $1 AND player = $2 AND NOT EXISTS (
            SELECT FROM campaign_members m
            WHERE m.campaign = t.campaign AND m.player = $2 AND role = 'removed'
        )
    )
)"""


async def upload(database: Database, id: str, content: bytes, player: str, at: int, most: int) -> None:
    """She keeps her `most` latest uploads."""
    async with database.transaction() as connection:
        # The update writes nothing, but locks the row against a sweep.
        await connection.execute(
            "INSERT INTO pictures VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET id = $1 WHERE false",
            id,
            content,
        )
        await connection.execute(
            """INSERT INTO picture_uploads SELECT id, $2, $3 FROM players WHERE id = $1
            ON CONFLICT (player, picture) DO UPDATE SET uploaded_at = $3""",
            player,
            id,
            at,
        )
        await connection.execute(
            """DELETE FROM picture_uploads WHERE player = $1 AND picture IN (
                SELECT picture FROM picture_uploads WHERE player = $1 ORDER BY uploaded_at DESC OFFSET $2
            )""",
            player,
            most,
        )


async def of_player(database: Database, id: str, player: str) -> bytes | None:
    content: bytes | None = await database.fetchval(_HERS.format("content"), id, player)
    return content


async def held(connection: Connection, id: str | None, player: str) -> str | None:
    """`id`, if she may see that picture. It is then safe from a sweep until the transaction ends."""
    found: str | None = await connection.fetchval(_HERS.format("id") + " FOR KEY SHARE", id, player)
    return found


async def give_to_table(connection: Connection, table_id: str, table: Table) -> None:
    """A new table goes without a picture that its host may not see, as from another server's map."""
    for id in table.game.pictures(table.options):
        if await held(connection, id, table.setup.host):
            await connection.execute("INSERT INTO table_pictures VALUES ($1, $2)", table_id, id)


async def of_table(database: Database, id: str, table_id: str) -> bytes | None:
    content: bytes | None = await database.fetchval(
        "SELECT content FROM table_pictures JOIN pictures ON id = picture WHERE table_id = $1 AND id = $2",
        table_id,
        id,
    )
    return content


async def sweep(database: Database, uploaded_before: int) -> None:
    await database.execute("DELETE FROM picture_uploads WHERE uploaded_at < $1", uploaded_before)
    # If one has just come into use, the next sweep takes the others.
    with suppress(asyncpg.ForeignKeyViolationError):
        await database.execute(
            """DELETE FROM pictures WHERE id IN (
                SELECT id FROM pictures p
                WHERE NOT EXISTS (SELECT FROM picture_uploads WHERE picture = p.id)
                  AND NOT EXISTS (SELECT FROM saved_maps WHERE picture = p.id)
                  AND NOT EXISTS (SELECT FROM table_pictures WHERE picture = p.id)
                LIMIT 500 FOR UPDATE SKIP LOCKED
            )"""
        )
