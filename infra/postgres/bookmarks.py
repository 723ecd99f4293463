"""Readers' places in many tables' feeds. Each client keeps her newest."""

import secrets

from infra.postgres.database import Database
from infra.postgres.players import Grant

MOST_EACH = 1000
# Of all the tokens that one player has ever minted.
MOST_MINTED = 2 * MOST_EACH

# The trimming does not see the row that is being added, and so leaves room for it.
_SAVE = f"""
WITH others AS NOT MATERIALIZED (
    SELECT * FROM bookmarks WHERE player = $2 AND (holder, digest) <> ($3, sha256($4))
), trimmed AS (
    DELETE FROM bookmarks WHERE key = ANY(ARRAY(
        SELECT key FROM bookmarks WHERE key = ANY(ARRAY(
            (SELECT key FROM others WHERE holder = $3 ORDER BY saved_at DESC OFFSET {MOST_EACH - 1})
            UNION ALL
            (SELECT key FROM others WHERE $2 <> $3 AND holder <> $2
             ORDER BY saved_at DESC OFFSET {MOST_MINTED - 1})
        )) FOR UPDATE SKIP LOCKED
    ))
)
INSERT INTO bookmarks (key, player, holder, places, digest, saved_at)
SELECT $1, id, $3, $4, sha256($4), $5 FROM players WHERE id = $2 FOR KEY SHARE
ON CONFLICT (holder, digest) DO UPDATE SET saved_at = $5
RETURNING key"""


async def save(database: Database, grant: Grant, places: bytes, at: int) -> bytes | None:
    """Returns its key, or None if the account is gone.

    A key that followed from the places would let anyone test a guess at how long a private feed is.
    """
    arguments = secrets.token_bytes(12), grant.player, grant.holder, places, at
    key: bytes | None = await database.fetchval(_SAVE, *arguments)
    return key


async def find(database: Database, key: bytes) -> bytes | None:
    places: bytes | None = await database.fetchval("SELECT places FROM bookmarks WHERE key = $1", key)
    return places
