"""Long work that a player asks for and comes back to, such as furnishing a map. Workers do it."""

from infra import ids
from infra.clock import now
from infra.postgres import accounts, jobs
from infra.postgres.jobs import JobRow as JobRow
from infra.postgres.jobs import JobStatus as JobStatus
from services.app import App
from services.errors import NotFound, OverLimit, Unauthenticated
from services.streams.idempotency import RequestKey, require_same_body

MOST_UNFINISHED = 3
MOST_KEPT = 20
KEPT_MS = 7 * 24 * 3600 * 1000

_KIND = "job"


def _no_such_job() -> NotFound:
    return NotFound("no-such-job", "There is no such job, or it was cancelled or has been forgotten.")


async def start(app: App, player: str, kind: str, input: bytes, request: RequestKey | None) -> JobRow:
    """`kind` names a module in a game's `jobs/` folder, whose `run` is handed `input`, which is JSON."""
    id = ids.id_for_request(_KIND, player, request.key) if request else ids.new_id(_KIND)
    fingerprint = request.fingerprint if request else None
    async with app.database.transaction() as connection:
        if await accounts.lock(connection, player) is None:
            raise Unauthenticated("bad-token", "This account has been deleted.")
        if earlier := await jobs.of_player(connection, id, player):
            require_same_body(earlier.fingerprint, request)
            return earlier
        if app.settings.limited and await jobs.count_unfinished(connection, player) >= MOST_UNFINISHED:
            raise OverLimit(
                "job-limit",
                f"The limit is {MOST_UNFINISHED} unfinished jobs. Wait for one, or cancel it.",
                10,
            )
        await jobs.keep_latest(connection, player, MOST_KEPT)
        await jobs.insert(connection, id, player, kind, input, fingerprint, now())
    return JobRow(id, "queued", None, 0, None, None, fingerprint)


async def look(app: App, player: str, id: str) -> JobRow:
    if (job := await jobs.of_player(app.database, id, player)) is None:
        raise _no_such_job()
    return job


async def cancel(app: App, player: str, id: str) -> None:
    if not await jobs.cancel(app.database, id, player):
        raise _no_such_job()
