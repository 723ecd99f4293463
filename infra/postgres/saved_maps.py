"""Maps that a player or a campaign keeps."""

from msgspec import Struct
from msgspec.structs import astuple

from infra.postgres.database import Connection, Database


class SavedMapRow(Struct, frozen=True):
    id: str
    player: str | None
    campaign: str | None
    author: str | None
    name: str
    playable: bool
    revision: int
    saved_at: int
    picture: str | None
    fingerprint: bytes | None


_COLUMNS = ", ".join(SavedMapRow.__struct_fields__)


async def of_owner(database: "Database | Connection", owner: str) -> list[SavedMapRow]:
    """A player's or a campaign's, the latest saved first."""
    rows = await database.fetch(
        f"""SELECT {_COLUMNS} FROM saved_maps WHERE player = $1
        UNION ALL SELECT {_COLUMNS} FROM saved_maps WHERE campaign = $1 ORDER BY saved_at DESC, id""",
        owner,
    )
    return [SavedMapRow(**row) for row in rows]


async def ids_by_author(database: Database, player: str) -> list[str]:
    rows = await database.fetch("SELECT id FROM saved_maps WHERE author = $1 ORDER BY saved_at, id", player)
    return [row["id"] for row in rows]


async def by_id(database: Database, id: str) -> tuple[SavedMapRow, bytes] | None:
    row = await database.fetchrow(f"SELECT {_COLUMNS}, document FROM saved_maps WHERE id = $1", id)
    return None if row is None else (SavedMapRow(*row[:-1]), row["document"])


async def lock_owner(connection: Connection, owner: str) -> None:
    await connection.execute("SELECT pg_advisory_xact_lock(hashtextextended('maps of ' || $1, 0))", owner)


async def insert(connection: Connection, row: SavedMapRow, document: bytes) -> None:
    await connection.execute(
        f"""INSERT INTO saved_maps ({_COLUMNS}, document)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)""",
        *astuple(row),
        document,
    )


async def update(connection: Connection, row: SavedMapRow, document: bytes) -> bool:
    """False unless the stored revision is the one before `row`'s."""
    return bool(
        await connection.fetchval(
            """UPDATE saved_maps SET name = $3, playable = $4, saved_at = $5, picture = $6, document = $7,
            revision = $2 WHERE id = $1 AND revision = $2 - 1 RETURNING true""",
            row.id,
            row.revision,
            row.name,
            row.playable,
            row.saved_at,
            row.picture,
            document,
        )
    )


async def delete(database: Database, id: str) -> None:
    await database.execute("DELETE FROM saved_maps WHERE id = $1", id)


async def sweep(database: Database) -> None:
    """Nobody can reach the maps of a campaign that all have left."""
    await database.execute(
        """DELETE FROM saved_maps s WHERE campaign IS NOT NULL
        AND EXISTS (SELECT FROM campaigns WHERE id = s.campaign AND members = 0)"""
    )
