"""Webhooks as their owners manage them. Migration 050 explains the outbox."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from msgspec import Struct, json

from infra.postgres.database import Connection, Database

WEBHOOK = "whk"

Format: TypeAlias = Literal["standard", "discord"]


class Subscription(Struct, frozen=True, kw_only=True):
    stream: str
    id: str
    player: str
    maker: str | None = None
    campaign: str | None = None
    parent: str | None = None
    feed: int
    format: Format
    url: str
    label: str | None = None
    turn_notices: bool = False
    mentions: dict[int, str] = {}
    member_mentions: dict[str, str] = {}
    created_at: int
    secret: str | None = None
    old_secret: str | None = None
    old_secret_until: int = 0
    head: int = 0
    cursor: int = 0
    again_after: int = 0
    again_until: int = 0
    lines_sent: int = 0
    singly_until: int = 0
    awaited: int = 0
    questions: dict[int, list[str]] = {}
    attempts: int = 0
    failing_since: int | None = None
    disabled: str | None = None
    not_before: int = 0

    def __repr__(self) -> str:
        """Without its URL and secrets."""
        return f"Subscription({self.id})"

    @property
    def table(self) -> str | None:
        return None if self.stream == self.campaign else self.stream

    @property
    def repeating(self) -> bool:
        return self.again_until > self.again_after

    @property
    def pending(self) -> int:
        return self.head - self.cursor + self.again_until - self.again_after


class Attempt(Struct, frozen=True, kw_only=True):
    number: int
    at: int
    first_n: int
    last_n: int
    status: int | None
    error: str | None
    milliseconds: int


decode = json.Decoder(Subscription).decode
_COLUMNS = ", ".join(Subscription.__struct_fields__)


async def update(database: Database, changes: str, *arguments: object) -> Subscription | None:
    """`changes` is an UPDATE from its SET list on."""
    row = await database.fetchval(f"UPDATE webhooks SET {changes} RETURNING to_json(webhooks)", *arguments)
    return None if row is None else decode(row)


async def hold_owner(connection: Connection, player: str) -> bool:
    """Makes her other subscribing, and the end of her account, wait. False if it has ended already."""
    sql = "SELECT true FROM players WHERE id = $1 AND disabled_at IS NULL FOR NO KEY UPDATE"
    return bool(await connection.fetchval(sql, player))


async def hook_stream(connection: Connection, stream: str, feed: int) -> int:
    """Returns the feed's last `n`. Appends wait for this transaction, and then fill its outbox."""
    version = await connection.fetchval(
        "UPDATE streams SET hooked = true WHERE id = $1 RETURNING version", stream
    )
    head: int = await connection.fetchval(
        "SELECT public_n + coalesce(private_n[$3], 0) FROM events WHERE stream = $1 AND version = $2",
        stream,
        version,
        feed,
    )
    return head


async def insert(connection: Connection, hook: Subscription) -> None:
    await connection.execute(
        f"INSERT INTO webhooks ({_COLUMNS}) SELECT {_COLUMNS} FROM json_populate_record(NULL::webhooks, $1)",
        json.encode(hook),
    )


async def insert_branch(
    connection: Connection, parent: Subscription, table: str, id_: str, head: int, cursor: int, at: int
) -> None:
    shared = """player, maker, campaign, format, url, label, turn_notices, member_mentions,
        secret, old_secret, old_secret_until"""
    await connection.execute(
        f"""INSERT INTO webhooks
            (stream, id, head, cursor, created_at, not_before, parent, feed, mentions, {shared})
        SELECT $3, $4, $5, $6, $7, $7, id, 0, '{{}}', {shared}
        FROM webhooks WHERE stream = $1 AND id = $2 FOR KEY SHARE ON CONFLICT DO NOTHING""",
        *(parent.stream, parent.id, table, id_, head, cursor, at),
    )


async def count_at(
    connection: Connection, stream: str, player: str, members: Collection[str]
) -> tuple[int, int]:
    """A stream's webhooks: hers, and those of everyone who is not among its members."""
    [(hers, strangers)] = await connection.fetch(
        """SELECT count(*) FILTER (WHERE player = $2), count(*) FILTER (WHERE player <> ALL($3))
        FROM webhooks WHERE stream = $1 AND parent IS NULL""",
        stream,
        player,
        list(members),
    )
    return hers, strangers


async def make_room(connection: Connection, player: str, limit: int) -> bool:
    """At her limit, drops her oldest webhook that has delivered all of an ended table, if there is one."""
    count = "SELECT count(*) FROM webhooks WHERE player = $1 AND parent IS NULL"
    if await connection.fetchval(count, player) < limit:
        return True
    dropped = await connection.fetchval(
        """DELETE FROM webhooks WHERE (stream, id) IN (
            SELECT w.stream, w.id FROM webhooks w JOIN tables t ON t.id = w.stream
            WHERE w.player = $1 AND w.parent IS NULL AND t.ended_at IS NOT NULL AND w.cursor = w.head
            ORDER BY w.created_at LIMIT 1
        ) RETURNING true""",
        player,
    )
    return bool(dropped)


async def find(database: Database, player: str, id_: str) -> Subscription | None:
    row = await database.fetchval(
        "SELECT to_json(webhooks) FROM webhooks WHERE player = $1 AND id = $2", player, id_
    )
    return None if row is None else decode(row)


async def owned_by(
    database: Database,
    player: str,
    table: str | None,
    campaign: str | None,
    before: tuple[int, str] | None,
    limit: int,
) -> list[Subscription]:
    rows = await database.fetch(
        """SELECT to_json(webhooks) FROM webhooks
        WHERE player = $1 AND stream = coalesce($2, stream) AND ($3::text IS NULL OR campaign = $3)
          AND (created_at, id) < ($4, $5)
        ORDER BY created_at DESC, id DESC LIMIT $6""",
        player,
        table,
        campaign,
        *(before or (2**62, "")),
        limit,
    )
    return [decode(row[0]) for row in rows]


async def delete(database: Database, hook: Subscription) -> None:
    await database.execute("DELETE FROM webhooks WHERE stream = $1 AND id = $2", hook.stream, hook.id)


async def rotate(database: Database, hook: Subscription, secret: str, old_until: int) -> None:
    """A campaign's webhook and its branches share their secret."""
    async with database.transaction() as connection:
        await hold_owner(connection, hook.player)
        await connection.execute(
            """UPDATE webhooks SET old_secret = secret, secret = $3, old_secret_until = $4
            WHERE player = $1 AND $2 IN (id, parent)""",
            *(hook.player, hook.parent or hook.id, secret, old_until),
        )


async def store_mentions(database: Database, hook: Subscription) -> None:
    """With its branches', including any that is being made."""
    async with database.transaction() as connection:
        await hold_owner(connection, hook.player)
        await connection.execute(
            """UPDATE webhooks SET turn_notices = $3, mentions = $4, member_mentions = $5
            WHERE player = $1 AND $2 IN (id, parent)""",
            *(hook.player, hook.id, hook.turn_notices),
            *(json.encode(hook.mentions), json.encode(hook.member_mentions)),
        )


# Ending the lease keeps the answer to a request that is on its way from undoing this.
_STOP = "UPDATE webhooks w SET disabled = $2, lease = NULL, leased_until = 0"
_MAKER_HAS_ENDED = """w.maker IS NOT NULL AND NOT EXISTS (
    SELECT FROM tokens WHERE id = w.maker AND (expires_at IS NULL OR expires_at > $3)
)"""


async def stop_all(connection: Connection, player: str, reason: str) -> None:
    """No token is called ''. So they stay stopped, with any branch that one of them is about to make."""
    await connection.execute(f"{_STOP}, maker = '' WHERE player = $1", player, reason)


async def stop_orphans(database: Database, player: str, reason: str, at: int) -> None:
    """Stops those of her webhooks whose token has ended."""
    sql = f"{_STOP} WHERE player = $1 AND disabled IS NULL AND {_MAKER_HAS_ENDED}"
    await database.execute(sql, player, reason, at)


async def stop_if_orphan(database: Database, hook: Subscription, reason: str, at: int) -> bool:
    sql = f"""UPDATE webhooks w SET disabled = coalesce(disabled, $2), lease = NULL, leased_until = 0
        WHERE stream = $1 AND id = $4 AND {_MAKER_HAS_ENDED} RETURNING true"""
    return bool(await database.fetchval(sql, hook.stream, reason, at, hook.id))


async def resume(database: Database, hook: Subscription, token_id: str, at: int) -> None:
    """One whose token has ended goes on under the token that asks."""
    await database.execute(
        f"""UPDATE webhooks w SET disabled = NULL, failing_since = NULL, not_before = $3,
            maker = CASE WHEN {_MAKER_HAS_ENDED} THEN $4 ELSE maker END
        WHERE player = $1 AND $2 IN (id, parent) AND (failing_since IS NOT NULL OR disabled IS NOT NULL)""",
        *(hook.player, hook.id, at, token_id),
    )


async def repeat(database: Database, hook: Subscription, after: int, until: int) -> Subscription | None:
    """Widens a redelivery that is under way. Events past the cursor are on their way as it is."""
    return await update(
        database,
        """again_after = least($3, cursor, CASE WHEN again_until > again_after THEN again_after END),
        again_until = greatest(least($4, cursor), CASE WHEN again_until > again_after THEN again_until END),
        lines_sent = 0 WHERE stream = $1 AND id = $2""",
        hook.stream,
        hook.id,
        after,
        until,
    )


async def attempts(database: Database, hook: Subscription, before: int | None, limit: int) -> list[Attempt]:
    rows = await database.fetch(
        f"""SELECT {", ".join(Attempt.__struct_fields__)} FROM webhook_deliveries
        WHERE stream = $1 AND webhook = $2 AND number < $3 ORDER BY number DESC LIMIT $4""",
        hook.stream,
        hook.id,
        2**62 if before is None else before,
        limit,
    )
    return [Attempt(**row) for row in rows]
