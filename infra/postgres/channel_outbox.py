"""Notification channels as workers deliver to them. Migration 200 explains a channel's outboxes."""

from collections.abc import Sequence

from msgspec import Struct, json

from domain.table.summons import Summons
from infra.postgres.channels import Channel
from infra.postgres.database import Database
from infra.postgres.leases import Lease, Leases

LEASES = Leases("channels", "player")


class Outbox(Struct, frozen=True):
    """A channel's, at one table or campaign."""

    stream: str
    created_at: int
    seen: int
    asked: int
    acted: int
    summonses: list[Summons]
    due_at: int | None


_decode = json.Decoder(Outbox).decode


async def lease_due(
    database: Database, token: str, now: int, until: int, most: int, except_owners: list[str]
) -> list[tuple[Lease, str]]:
    """Each with its owner."""
    rows = await database.fetch(
        """WITH due AS MATERIALIZED (
            SELECT player, id FROM channels
            WHERE (player, id) IN (
                SELECT player, channel FROM channel_outboxes WHERE due_at <= $2
                UNION SELECT player, id FROM channels WHERE errand IS NOT NULL AND not_before <= $2
            ) AND (disabled IS NULL OR errand IS NOT NULL)
                AND not_before <= $2 AND leased_until <= $2 AND player <> ALL($5)
            LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED
        )
        UPDATE channels c SET lease = $1, leased_until = $3 FROM due
        WHERE c.player = due.player AND c.id = due.id RETURNING c.player, c.id""",
        *(token, now, until, most, except_owners),
    )
    return [(Lease(player, id_, token), player) for player, id_ in rows]


async def due_by(database: Database, channel: Channel, at: int, most: int) -> list[Outbox]:
    rows = await database.fetch(
        """SELECT to_json(o) FROM channel_outboxes o
        WHERE player = $1 AND channel = $2 AND due_at <= $3 ORDER BY due_at LIMIT $4""",
        *(channel.player, channel.id, at, most),
    )
    return [_decode(row[0]) for row in rows]


async def record(
    database: Database, lease: Lease, before: Channel, after: Channel, outboxes: Sequence[Outbox]
) -> bool:
    """Stores where a review or an attempt leaves them. False if the lease or the channel is gone.

    An outbox stays due if its feed has grown meanwhile, its marks are newer than those that the review read,
    or its owner has changed her delay. A test that she has asked for meanwhile stands too. A disabled channel
    has no outboxes, so it costs commands nothing.
    """
    held = await database.fetchval(
        f"""WITH held AS (
            UPDATE channels SET sending = a.sending, last_sent_at = a.last_sent_at, last_error = a.last_error,
                failing_since = a.failing_since, failures = a.failures, disabled = a.disabled,
                not_before = CASE WHEN channels.not_before = $6 THEN a.not_before ELSE 0 END,
                errand = CASE WHEN channels.errand = $7 THEN a.errand ELSE channels.errand END
            FROM json_to_record($4) AS a (
                sending json, last_sent_at bigint, last_error text, failing_since bigint, failures integer,
                disabled text, not_before bigint, errand text
            )
            WHERE {LEASES.held} RETURNING channels.*
        ), reviewed AS (
            UPDATE channel_outboxes o SET seen = a.seen, summonses = a.summonses, due_at = CASE
                WHEN o.head > a.seen OR (o.asked, o.acted, held.after_seconds) <> (a.asked, a.acted, $8)
                THEN o.due_at ELSE a.due_at END
            FROM held, json_to_recordset($5) AS a (
                stream text COLLATE "C", created_at bigint, seen integer, asked integer, acted integer,
                summonses json, due_at bigint
            )
            WHERE held.disabled IS NULL
                AND (o.stream, o.player, o.channel, o.created_at) = (a.stream, $1, $2, a.created_at)
        ), dropped AS (
            DELETE FROM channel_outboxes USING held
            WHERE held.disabled IS NOT NULL AND channel_outboxes.player = $1 AND channel = $2
        )
        SELECT true FROM held""",
        *(lease.scope, lease.id, lease.token, json.encode(after), json.encode(outboxes)),
        *(before.not_before, before.errand, before.after_seconds),
    )
    return bool(held)
