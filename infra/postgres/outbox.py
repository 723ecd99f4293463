"""Webhooks as workers deliver them."""

from msgspec import json

from infra.postgres.database import Database
from infra.postgres.leases import Lease, Leases
from infra.postgres.webhooks import Attempt, Subscription, decode

KEPT_ATTEMPTS = 500
LEASES = Leases("webhooks", "stream")


async def lease_due(
    database: Database, token: str, now: int, until: int, most: int, except_owners: list[str]
) -> list[tuple[Lease, str]]:
    """Each with its owner."""
    rows = await database.fetch(
        """WITH due AS MATERIALIZED (
            SELECT stream, id FROM webhooks
            WHERE disabled IS NULL AND (head > cursor OR again_until > again_after)
              AND not_before <= $2 AND leased_until <= $2 AND player <> ALL($5)
            ORDER BY not_before LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED
        )
        UPDATE webhooks w SET lease = $1, leased_until = $3 FROM due
        WHERE w.stream = due.stream AND w.id = due.id RETURNING w.stream, w.id, w.player""",
        token,
        now,
        until,
        most,
        except_owners,
    )
    return [(Lease(stream, id_, token), owner) for stream, id_, owner in rows]


async def record(
    database: Database, lease: Lease, before: Subscription, after: Subscription, attempt: Attempt
) -> Subscription | None:
    """Logs an attempt and stores where it leaves the webhook. None if the lease or the webhook is gone.

    If its owner has asked for a redelivery meanwhile, that stands, and starts with a whole event.
    """
    undisturbed = "(again_after, again_until, lines_sent) = ($4, $5, $6)"
    row = await database.fetchval(
        f"""WITH held AS (
            UPDATE webhooks SET
                again_after = CASE WHEN {undisturbed} THEN $7 ELSE again_after END,
                lines_sent = CASE WHEN {undisturbed} THEN $8 ELSE 0 END,
                cursor = CASE WHEN {undisturbed} THEN $9 ELSE cursor END,
                awaited = $10, failing_since = $11, disabled = $12, not_before = $13, attempts = $14,
                singly_until = $21, questions = $22
            WHERE {LEASES.held} RETURNING *
        ), logged AS (
            INSERT INTO webhook_deliveries
                (stream, webhook, number, at, first_n, last_n, status, error, milliseconds)
            SELECT stream, id, attempts, $15, $16, $17, $18, $19, $20 FROM held
        ), trimmed AS (
            DELETE FROM webhook_deliveries d USING held
            WHERE d.stream = $1 AND d.webhook = $2 AND d.number = held.attempts - {KEPT_ATTEMPTS}
        )
        SELECT to_json(held) FROM held""",
        *(lease.scope, lease.id, lease.token),
        *(before.again_after, before.again_until, before.lines_sent),
        *(after.again_after, after.lines_sent, after.cursor),
        *(after.awaited, after.failing_since, after.disabled, after.not_before, attempt.number),
        *(attempt.at, attempt.first_n, attempt.last_n, attempt.status, attempt.error, attempt.milliseconds),
        *(after.singly_until, json.encode(after.questions)),
    )
    return None if row is None else decode(row)
