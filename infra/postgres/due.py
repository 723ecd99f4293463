"""The streams that need a worker's attention."""

from operator import itemgetter

from infra.postgres.database import Database

# Whose share of the workers a stream uses. Those that are nobody's share one.
_OWNER = """coalesce(
    (SELECT host FROM tables WHERE id = s.id), (SELECT owner FROM campaigns WHERE id = s.id), ''
)"""


async def count_due(database: Database, now: int) -> int:
    found: int = await database.fetchval("SELECT count(*) FROM streams WHERE due_at <= $1", now)
    return found


async def lease(
    database: Database, now: int, until: int, most: int, except_owners: list[str]
) -> list[tuple[str, str]]:
    """Claims due streams, with their owners. An append ends the lease; a lost job lets it run out."""
    rows = await database.fetch(
        f"""UPDATE streams s SET leased_until = $2 WHERE id = ANY(ARRAY(
            SELECT id FROM streams s
            WHERE due_at <= $1 AND (leased_until IS NULL OR leased_until <= $1) AND {_OWNER} <> ALL($4)
            ORDER BY due_at LIMIT $3 FOR UPDATE SKIP LOCKED
        )) RETURNING id, {_OWNER}, due_at""",
        now,
        until,
        most,
        except_owners,
    )
    return [(stream, owner) for stream, owner, _ in sorted(rows, key=itemgetter("due_at"))]


async def extend_lease(database: Database, stream: str, until: int) -> None:
    await database.execute("UPDATE streams SET leased_until = $2 WHERE id = $1", stream, until)
