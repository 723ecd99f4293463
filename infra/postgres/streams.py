"""Reading streams. Always by stream: a global order would show later commits before earlier ones."""

from collections.abc import AsyncIterator, Collection, Sequence

from msgspec import Raw, Struct, json

from domain.kernel.feed import Entry
from infra.postgres.database import Connection, Database

# The most events that one query reads. The longest are 48 KB, and Postgres builds each answer whole.
STRETCH = 200
# A feed's reader may be slow to take what is read for her, so that is bounded in bytes of text too.
STRETCH_TEXT = 128 * 1024
END = 2**31 - 1

decode_entries = json.Decoder(list[Entry]).decode


def entries_where(condition: str, stream: str = "$1", most_text: str | None = None) -> str:
    """With `most_text`, they stop once their sentences have that many bytes."""
    rows = f"""SELECT version, at, audience, public_n, private_n, type, seat, text, rolls, data, cause
        FROM events WHERE stream = {stream} AND {condition}"""
    if most_text:
        rows = f"""SELECT * FROM (
            SELECT *, sum(octet_length(text)) OVER (ORDER BY version) - octet_length(text) AS text_before
            FROM ({rows}) chosen
        ) weighed WHERE text_before < {most_text}"""
    return f"SELECT coalesce(json_agg(e ORDER BY version), '[]') FROM ({rows}) e"


_IN_FEED = "audience >> $2::integer & 1 = 1"
_BETWEEN = entries_where("version BETWEEN $2 AND $3")
_NEWEST = entries_where(f"{_IN_FEED} AND version <= $3 ORDER BY version DESC LIMIT $4", most_text="$5")
# No feed counts faster than the stream, so `version > after` skips nothing that is wanted.
_AFTER = entries_where(
    f"{_IN_FEED} AND version > $3 AND public_n + coalesce(private_n[$2], 0) > $3 ORDER BY version LIMIT $4",
    most_text="$5",
)
# The streams that have moved share `$3` events, the least behind first.
_NEWS = f"""
SELECT id, known, latest, CASE
    WHEN latest - known BETWEEN 1 AND {STRETCH}
        AND sum(abs(latest - known)) OVER (ORDER BY latest - known ROWS UNBOUNDED PRECEDING) <= $3
    THEN ({entries_where("version > s.known", "s.id")})
END
FROM (
    SELECT id, known, (SELECT version FROM streams WHERE streams.id = asked.id) AS latest
    FROM unnest($1::text[], $2::integer[]) AS asked (id, known)
) s WHERE latest IS DISTINCT FROM known"""


async def stretches(
    database: Database, stream: str, after: int, last: int = END
) -> AsyncIterator[list[Entry]]:
    """The events that follow version `after`. Any stretch but the last may end in the middle of a command."""
    for first in range(after + 1, last + 1, STRETCH):
        entries = decode_entries(
            await database.fetchval(_BETWEEN, stream, first, min(first + STRETCH - 1, last))
        )
        if entries:
            yield entries
        if len(entries) < STRETCH:
            return


async def entries_between(database: Database, stream: str, first: int, last: int) -> list[Entry]:
    return [entry async for entries in stretches(database, stream, first - 1, last) for entry in entries]


async def newest_in_feed(database: Database, stream: str, feed: int, version: int, count: int) -> list[Entry]:
    """The last `count` up to `version` or, if they are long, the first few of those."""
    return decode_entries(await database.fetchval(_NEWEST, stream, feed, version, count, STRETCH_TEXT))


async def feed_after(database: Database, stream: str, feed: int, after: int, count: int) -> list[Entry]:
    """A stretch at most, and fewer if they are long."""
    count = min(count, STRETCH)
    return decode_entries(await database.fetchval(_AFTER, stream, feed, after, count, STRETCH_TEXT))


class News(Struct, frozen=True):
    """A stream is at another version than was known. `entries` lead there, unless they are too many."""

    version: int | None
    entries: list[Entry]


async def news(connection: Connection, asked: Sequence[tuple[str, int]]) -> list[News | None]:
    """For each stream and its known version. It is one query whether or not any has moved."""
    streams, known = zip(*set(asked), strict=True)
    rows = await connection.fetch(_NEWS, streams, known, STRETCH + 10 * len(streams))
    found = {(id_, had): News(latest, decode_entries(new) if new else []) for id_, had, latest, new in rows}
    return [found.get(question) for question in asked]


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
