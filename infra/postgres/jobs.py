"""The queue of long jobs. A worker holds one by a lease, which it renews as it reports progress."""

from typing import Literal, TypeAlias

from msgspec import Struct

from infra.postgres.database import Connection, Database

JobStatus: TypeAlias = Literal["queued", "running", "done", "failed"]


class JobRow(Struct, frozen=True):
    id: str
    status: JobStatus
    stage: str | None
    progress: float
    failure: str | None
    result: bytes | None
    fingerprint: bytes | None


class Lease(Struct, frozen=True):
    """`attempts` tells this worker's turn at the job from any later one."""

    id: str
    attempts: int
    kind: str
    input: bytes


async def of_player(database: "Database | Connection", id: str, player: str) -> JobRow | None:
    row = await database.fetchrow(
        f"""SELECT {", ".join(JobRow.__struct_fields__)} FROM jobs
        WHERE id = $1 AND player = $2 AND status <> 'cancelled'""",
        id,
        player,
    )
    return None if row is None else JobRow(**row)


async def count_unfinished(connection: Connection, player: str) -> int:
    count: int = await connection.fetchval(
        "SELECT count(*) FROM jobs WHERE player = $1 AND status IN ('queued', 'running')", player
    )
    return count


async def insert(
    connection: Connection, id: str, player: str, kind: str, input: bytes, fingerprint: bytes | None, at: int
) -> None:
    await connection.execute(
        """INSERT INTO jobs (id, player, kind, input, fingerprint, created_at) VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (id) DO UPDATE SET status = 'queued', input = $4, fingerprint = $5, created_at = $6""",
        id,
        player,
        kind,
        input,
        fingerprint,
        at,
    )


async def keep_latest(connection: Connection, player: str, count: int) -> None:
    await connection.execute(
        """DELETE FROM jobs WHERE status NOT IN ('queued', 'running') AND id IN (
            SELECT id FROM jobs WHERE player = $1 ORDER BY started_at DESC NULLS LAST OFFSET $2
        )""",
        player,
        count,
    )


async def cancel(database: Database, id: str, player: str) -> bool:
    """The row stays, since it tells when she last had a worker's time."""
    return bool(
        await database.fetchval(
            """UPDATE jobs SET status = 'cancelled', input = 'null', result = NULL
            WHERE id = $1 AND player = $2 AND status <> 'cancelled' RETURNING true""",
            id,
            player,
        )
    )


async def lease_next(database: Database, kinds: list[str], at: int, until: int) -> Lease | None:
    """Players take turns, and one whose job is running waits."""
    row = await database.fetchrow(
        """UPDATE jobs SET status = 'running', attempts = attempts + 1, started_at = $2, leased_until = $3
        WHERE id = (
            SELECT id FROM jobs j
            WHERE status IN ('queued', 'running') AND leased_until <= $2 AND kind = ANY($1) AND NOT EXISTS (
                SELECT FROM jobs WHERE player = j.player AND status = 'running' AND leased_until > $2
            )
            ORDER BY (SELECT max(started_at) FROM jobs WHERE player = j.player) NULLS FIRST, created_at
            LIMIT 1 FOR UPDATE SKIP LOCKED
        ) RETURNING id, attempts, kind, input""",
        kinds,
        at,
        until,
    )
    return None if row is None else Lease(**row)


async def renew(database: Database, lease: Lease, until: int, stage: str | None, progress: float) -> bool:
    """False if the job was cancelled, or handed to another worker."""
    return bool(
        await database.fetchval(
            """UPDATE jobs SET leased_until = $3, stage = $4, progress = $5
            WHERE id = $1 AND attempts = $2 AND status = 'running' RETURNING true""",
            lease.id,
            lease.attempts,
            until,
            stage,
            progress,
        )
    )


async def finish(database: Database, lease: Lease, result: bytes | None, failure: str | None) -> None:
    await database.execute(
        """UPDATE jobs SET status = $3, result = $4, failure = $5, input = 'null', stage = NULL, progress = 1
        WHERE id = $1 AND attempts = $2 AND status = 'running'""",
        lease.id,
        lease.attempts,
        "done" if failure is None else "failed",
        result,
        failure,
    )


async def sweep(database: Database, created_before: int) -> None:
    await database.execute("DELETE FROM jobs WHERE created_at < $1", created_before)
