"""Reading streams. Always by stream: a global order would show later commits before earlier ones."""

from collections.abc import Collection

from msgspec import Raw, Struct, json

from domain.kernel.feed import Entry
from infra.postgres.database import Connection, Database

_decode_entries = json.Decoder(list[Entry]).decode


def _entries_where(condition: str) -> str:
    return f"""
    SELECT coalesce(json_agg(e ORDER BY version), '[]') FROM (
        SELECT version, at, audience, public_n, private_n, type, seat, text, rolls, data
        FROM events WHERE stream = $1 AND {condition}
    ) e"""


_IN_FEED = "audience >> $2::integer & 1 = 1"
_SINCE = f"SELECT ({_entries_where('version > $2')}) FROM streams WHERE id = $1"
_BETWEEN = _entries_where("version BETWEEN $2 AND $3")
_NEWEST = _entries_where(f"{_IN_FEED} AND version <= $3 ORDER BY version DESC LIMIT $4")
# No feed counts faster than the stream, so `version > after` skips nothing that is wanted.
_AFTER = _entries_where(
    f"{_IN_FEED} AND version > $3 AND public_n + coalesce(private_n[$2], 0) > $3 ORDER BY version LIMIT $4"
)


async def entries_since(database: Database, stream: str, version: int) -> list[Entry] | None:
    """None if there is no such stream."""
    found = await database.fetchval(_SINCE, stream, version)
    return None if found is None else _decode_entries(found)


async def entries_between(database: Database, stream: str, first: int, last: int) -> list[Entry]:
    return _decode_entries(await database.fetchval(_BETWEEN, stream, first, last))


async def newest_in_feed(database: Database, stream: str, feed: int, version: int, count: int) -> list[Entry]:
    return _decode_entries(await database.fetchval(_NEWEST, stream, feed, version, count))


async def feed_after(database: Database, stream: str, feed: int, after: int, count: int) -> list[Entry]:
    return _decode_entries(await database.fetchval(_AFTER, stream, feed, after, count))


async def versions(source: "Database | Connection", streams: Collection[str]) -> dict[str, int]:
    rows = await source.fetch("SELECT id, version FROM streams WHERE id = ANY($1)", list(streams))
    return {row["id"]: row["version"] for row in rows}


class StoredCommand(Struct, frozen=True):
    version: int
    last_version: int
    at: int
    player: str | None
    bot_seat: int | None
    body: Raw
    fingerprint: bytes | None


async def command_with_key(database: Database, stream: str, player: str, key: str) -> StoredCommand | None:
    """Version 0.1.0 stored a quoted key with its quotes, which is how JSON writes it too."""
    row = await database.fetchrow(
        """SELECT version, last_version, at, player, bot_seat, body, fingerprint
        FROM commands WHERE stream = $1 AND player = $2
            AND idempotency_key IN ($3::text, to_json($3::text)::text)
        ORDER BY idempotency_key = $3 DESC LIMIT 1""",
        stream,
        player,
        key,
    )
    return None if row is None else StoredCommand(**{**row, "body": Raw(row["body"])})
