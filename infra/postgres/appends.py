"""Writing to streams. Appends to different streams share a commit, and each wins or loses by itself."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from itertools import starmap
from operator import attrgetter
from typing import TypeAlias

import asyncpg
from msgspec import Struct, json

from domain.kernel.feed import Entry
from infra import metrics
from infra.postgres.batching import Batcher
from infra.postgres.database import CANNOT_STORE, LOST, Connection, Database, Locked

Write: TypeAlias = Callable[[Connection], Awaitable[object]]

# An append that meets a lock lets go after this long, of its batch, its connection and its own locks.
LOCK_MS = 25
RETRY_SECONDS = 0.1


class Conflict(Exception):
    """The stream has moved on, or already holds this idempotency key. Nothing was written."""


class RequestKey(Struct, frozen=True):
    """An idempotency key, and a digest of the request that used it."""

    key: str
    fingerprint: bytes


class Append(Struct, frozen=True, kw_only=True):
    stream: str
    entries: Sequence[Entry]
    command: object
    player: str | None = None
    bot_seat: int | None = None
    request: RequestKey | None = None
    due_at: int | None = None
    awaited: int = 0

    @property
    def expected_version(self) -> int:
        return self.entries[0].version - 1


class _Row(Struct):
    place: int
    stream: str
    expected: int
    version: int
    due_at: int | None
    awaited: int
    at: int
    player: str | None
    bot_seat: int | None
    body: object
    key: str | None
    fingerprint: bytes | None
    entries: Sequence[Entry]


# Both inserts hang on the compare-and-set, so a loser stores nothing. Whichever way the join runs, rows are
# locked in the order of their ids, so that two nodes' batches cannot deadlock. A key is also
# looked for in quotes, as `streams.command_with_key` explains.
_APPEND = f"""
WITH won AS (
    UPDATE streams s SET version = a.version, due_at = a.due_at, awaited = a.awaited, leased_until = NULL
    FROM json_to_recordset($2) AS a (
        place integer, stream text COLLATE "C", expected integer, version integer, due_at bigint,
        awaited bigint, at bigint, player text COLLATE "C", bot_seat smallint, body json,
        key text COLLATE "C", fingerprint text, entries json
    )
    WHERE (SELECT set_config('lock_timeout', '{LOCK_MS}', true)) IS NOT NULL
    AND s.id = ANY($1) AND s.id = a.stream AND s.version = a.expected AND (
        SELECT 1 FROM commands c
        WHERE c.stream = a.stream AND c.player = a.player AND c.idempotency_key = a.key
    ) IS NULL AND (
        SELECT 1 FROM commands c
        WHERE c.stream = a.stream AND c.player = a.player AND c.idempotency_key = to_json(a.key)::text
    ) IS NULL
    RETURNING a.*
), command AS (
    INSERT INTO commands
        (stream, version, last_version, at, player, bot_seat, body, idempotency_key, fingerprint)
    SELECT stream, expected + 1, version, at, player, bot_seat, body, key, decode(fingerprint, 'base64')
    FROM won
), event AS (
    INSERT INTO events
        (stream, version, at, audience, public_n, private_n, type, seat, text, rolls, data, cause)
    SELECT won.stream, e.* FROM won, json_to_recordset(won.entries) AS e (
        version integer, at bigint, audience bigint, public_n integer, private_n integer[],
        type text, seat smallint, text text, rolls json, data json, cause text
    )
)
SELECT ARRAY(SELECT place FROM won)
"""

_encode = json.Encoder().encode
_stream_of = attrgetter("stream")


def _row(place: int, append: Append) -> _Row:
    last, request = append.entries[-1], append.request
    return _Row(
        place,
        append.stream,
        append.expected_version,
        last.version,
        append.due_at,
        append.awaited,
        last.at,
        append.player,
        append.bot_seat,
        append.command,
        request.key if request else None,
        request.fingerprint if request else None,
        append.entries,
    )


async def _winners(connection: Connection, appends: Sequence[Append]) -> set[int]:
    rows = sorted(starmap(_row, enumerate(appends)), key=_stream_of)
    won = set(await connection.fetchval(_APPEND, list(map(_stream_of, rows)), _encode(rows)))
    metrics.appends.inc(len(won))
    if len(won) < len(rows):
        metrics.conflicts.inc(len(rows) - len(won))
    return won


async def _commit(connection: Connection, batch: list[Append]) -> list[Exception | None]:
    try:
        won = await _winners(connection, batch)
    except (*LOST, *CANNOT_STORE):
        raise
    except asyncpg.PostgresError as error:
        if len(batch) == 1:
            return [Locked() if isinstance(error, asyncpg.LockNotAvailableError) else error]
        # One stream's lock or bad data rolled back the batch. Alone, it fails only itself.
        return [(await _commit(connection, [append]))[0] for append in batch]
    return [None if place in won else Conflict() for place in range(len(batch))]


class Appender:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_batch = Batcher[Append, None](database, _commit).ask

    async def append(self, append: Append) -> None:
        """Returns once it is committed, with whichever others came up meanwhile."""
        try:
            await self._in_batch(append)
        except Locked:
            await self.append_together([append], [])

    async def append_together(self, appends: Sequence[Append], writes: Sequence[Write]) -> None:
        """All in one transaction or not at all. A stream whose first event this is comes into being."""
        gives_up = time.monotonic() + self._database.wait_seconds
        while True:
            try:
                return await self._in_one_transaction(appends, writes)
            except Locked:
                if time.monotonic() > gives_up:
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    async def _in_one_transaction(self, appends: Sequence[Append], writes: Sequence[Write]) -> None:
        async with self._database.transaction() as connection:
            for append in appends:
                if append.expected_version == 0:
                    await connection.execute(
                        "INSERT INTO streams (id) VALUES ($1) ON CONFLICT DO NOTHING", append.stream
                    )
            if len(await _winners(connection, appends)) < len(appends):
                raise Conflict
            for write in writes:
                await write(connection)
