from infra.postgres.database import Database


async def save(database: Database, key: bytes, player: str, places: bytes, at: int, expires_at: int) -> None:
    await database.execute(
        """WITH stale AS (
            DELETE FROM bookmarks WHERE key = ANY(ARRAY(
                SELECT key FROM bookmarks WHERE expires_at <= $4 AND key <> $1 LIMIT 10 FOR UPDATE SKIP LOCKED
            ))
        )
        INSERT INTO bookmarks SELECT $1, id, $3, $5 FROM players WHERE id = $2 FOR KEY SHARE
        ON CONFLICT (key) DO UPDATE SET expires_at = $5""",
        *(key, player, places, at, expires_at),
    )


async def find(database: Database, key: bytes) -> bytes | None:
    places: bytes | None = await database.fetchval("SELECT places FROM bookmarks WHERE key = $1", key)
    return places
