"""Notification channels and muted tables, as their owners manage them. Migration 200 has the schema."""

from typing import Literal, TypeAlias

from msgspec import Struct, json

from infra import ids
from infra.clock import now
from infra.postgres.database import Connection, Database

CHANNEL = "chn"

Kind: TypeAlias = Literal["push", "ntfy", "discord", "webhook"]
Errand: TypeAlias = Literal["test", "stopped"]

STOPPED = (
    "Your password was changed or reset, and this channel was added in another session. "
    "Resume it only if you know where it leads."
)


class Sending(Struct, frozen=True):
    """A message's id, and the keys of what it tells of each table."""

    id: str
    at: int
    keys: dict[str, list[str]]


class Channel(Struct, frozen=True, kw_only=True):
    player: str
    id: str
    kind: Kind
    url: str
    site: str
    label: str | None = None
    after_seconds: int
    created_at: int
    maker: str
    device: str | None = None
    p256dh: str | None = None
    auth: str | None = None
    discord_user: str | None = None
    secret: str | None = None
    errand: Errand | None = None
    sending: Sending | None = None
    last_sent_at: int | None = None
    last_error: str | None = None
    failing_since: int | None = None
    failures: int = 0
    disabled: str | None = None
    not_before: int = 0

    def __repr__(self) -> str:
        """Without its URL and secrets."""
        return f"Channel({self.id})"


decode = json.Decoder(Channel).decode
_COLUMNS = ", ".join(Channel.__struct_fields__)
_REPLACED = ", ".join(f"{name} = excluded.{name}" for name in Channel.__struct_fields__ if name != "sending")


async def owned_by(database: "Database | Connection", player: str) -> list[Channel]:
    """Newest first."""
    sql = "SELECT to_json(channels) FROM channels WHERE player = $1 ORDER BY created_at DESC, id DESC"
    return [decode(row[0]) for row in await database.fetch(sql, player)]


async def put(connection: Connection, channel: Channel) -> None:
    """Ending the lease keeps the answer to a request that is on its way from undoing a replacement."""
    await connection.execute(
        f"""INSERT INTO channels ({_COLUMNS}) SELECT {_COLUMNS} FROM json_populate_record(NULL::channels, $1)
        ON CONFLICT (player, id) DO UPDATE SET {_REPLACED}, lease = NULL, leased_until = 0""",
        json.encode(channel),
    )


async def change(connection: Connection, channel: Channel, after_seconds: int, label: str | None) -> None:
    sql = "UPDATE channels SET after_seconds = $3, label = $4 WHERE player = $1 AND id = $2"
    await connection.execute(sql, channel.player, channel.id, after_seconds, label)


async def resume(connection: Connection, channel: Channel, maker: str, errand: Errand | None) -> None:
    await connection.execute(
        """UPDATE channels SET disabled = NULL, failing_since = NULL, failures = 0, not_before = 0,
            errand = coalesce($4, nullif(errand, 'stopped')),
            maker = CASE WHEN disabled IS NULL OR device IS NOT NULL THEN maker ELSE $3 END
        WHERE player = $1 AND id = $2""",
        *(channel.player, channel.id, maker, errand),
    )


async def delete(database: Database, channel: Channel) -> None:
    await database.execute("DELETE FROM channels WHERE player = $1 AND id = $2", channel.player, channel.id)


async def stop_foreign(connection: Connection, player: str) -> None:
    """Once her other sessions are ended, stops the channels that they added. Each is told so."""
    await connection.execute(
        """WITH stopped AS (
            UPDATE channels SET disabled = $2, errand = 'stopped', not_before = 0,
                lease = NULL, leased_until = 0
            WHERE player = $1 AND disabled IS NULL AND NOT EXISTS (SELECT FROM tokens WHERE id = maker)
            RETURNING id
        )
        DELETE FROM channel_outboxes WHERE player = $1 AND channel IN (SELECT id FROM stopped)""",
        player,
        STOPPED,
    )


async def hold(connection: Connection, player: str) -> None:
    """Waits for the tables that she is joining, and makes others wait. See `open_outboxes` in SQL."""
    await connection.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 1))", player)
    # Workers lock a channel before its outboxes, so she must too.
    await connection.execute("SELECT FROM channels WHERE player = $1 FOR NO KEY UPDATE", player)


async def follow_table(connection: Connection, table_id: str, at: int) -> None:
    """After the table's lobby row is written."""
    await connection.execute("SELECT follow_table($1, $2, NULL)", table_id, at)


async def follow_campaign(connection: Connection, campaign_id: str, at: int) -> None:
    """After the campaign's members are written."""
    await connection.execute("SELECT follow_campaign($1, $2, NULL)", campaign_id, at)


async def follow_her_tables(connection: Connection, player: str) -> None:
    """Gives her channels the outboxes that they lack, and has a worker look at each."""
    await hold(connection, player)
    rows = await connection.fetch(
        """SELECT id FROM streams WHERE id = ANY(ARRAY(
            SELECT table_id FROM table_members WHERE player = $1 AND ended_at IS NULL
            UNION SELECT id FROM tables WHERE offered <> '{}' AND offered @> ARRAY[$1::text]
            UNION SELECT campaign FROM campaign_members WHERE player = $1 AND role <> 'removed'
        )) ORDER BY id FOR NO KEY UPDATE""",
        player,
    )
    at = now()
    for kind, follow in ((ids.TABLE, "follow_table"), (ids.CAMPAIGN, "follow_campaign")):
        found = [row["id"] for row in rows if ids.kind_of(row["id"]) == kind]
        await connection.execute(f"SELECT {follow}(id, $2, $3) FROM unnest($1::text[]) id", found, at, player)
    sql = "UPDATE channel_outboxes SET due_at = least(due_at, $2) WHERE player = $1 AND due_at IS NOT NULL"
    await connection.execute(sql, player, at)


async def mute(connection: Connection, player: str, table_id: str, keep: int) -> None:
    """Beyond `keep`, the oldest are forgotten, those of ended tables first."""
    await hold(connection, player)
    await connection.execute(
        "INSERT INTO muted_tables VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", player, table_id, now()
    )
    await connection.execute(
        "DELETE FROM channel_outboxes WHERE player = $1 AND stream = $2", player, table_id
    )
    await connection.execute(
        """DELETE FROM muted_tables WHERE player = $1 AND stream IN (
            SELECT stream FROM muted_tables m JOIN tables t ON t.id = m.stream WHERE player = $1
            ORDER BY t.ended_at IS NULL DESC, m.created_at DESC OFFSET $2
        )""",
        player,
        keep,
    )


async def unmute(connection: Connection, player: str, table_id: str) -> None:
    await connection.execute("DELETE FROM muted_tables WHERE player = $1 AND stream = $2", player, table_id)


async def muted(database: Database, player: str) -> list[tuple[str, str]]:
    """Each table's id and name, the latest muted first."""
    rows = await database.fetch(
        """SELECT t.id, t.name FROM muted_tables m JOIN tables t ON t.id = m.stream
        WHERE player = $1 ORDER BY m.created_at DESC""",
        player,
    )
    return [(id_, name) for id_, name in rows]


async def push_key(database: Database, fresh: bytes) -> bytes:
    """`fresh` becomes the key if there is none yet. Of nodes that race to make it, one wins."""
    while (key := await database.fetchval("SELECT private_key FROM push_key")) is None:
        await database.execute("INSERT INTO push_key (private_key) VALUES ($1) ON CONFLICT DO NOTHING", fresh)
    return bytes(key)
