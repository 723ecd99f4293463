"""Keeps a recent state of each long stream in Postgres, for a process that has not seen the stream yet."""

import asyncio
import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import domain
from domain.games import GAMES
from infra.errors import Unavailable
from infra.postgres.database import Database

S = TypeVar("S")

EVERY = 250


@cache
def code_digest() -> str:
    """Any change to the rules may change the state's shape or meaning, so it voids all snapshots."""
    homes = [Path(domain.__file__).parent, *(home for id in GAMES for home in GAMES.homes(id))]
    paths = dict.fromkeys(path for home in homes for path in (home, *sorted(home.rglob("*"))))
    sources = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]


class Snapshots(Generic[S]):
    def __init__(self, database: Database, pack: Callable[[S], bytes], unpack: Callable[[bytes], S]) -> None:
        self._database = database
        self._pack = pack
        self._unpack = unpack
        self._code = code_digest()
        self._saving: set[asyncio.Task[None]] = set()

    async def latest(self, stream: str) -> tuple[S | None, int]:
        row = await self._database.fetchrow(
            "SELECT state, version FROM snapshots WHERE stream = $1 AND code = $2", stream, self._code
        )
        return (None, 0) if row is None else (self._unpack(row["state"]), row["version"])

    def moved(self, stream: str, state: S, before: int, version: int) -> None:
        """Called with committed states only. No reply waits for the saving."""
        if version // EVERY > before // EVERY:
            task = asyncio.create_task(self._save(stream, state, version))
            self._saving.add(task)
            task.add_done_callback(self._saving.discard)

    async def _save(self, stream: str, state: S, version: int) -> None:
        with suppress(Unavailable):
            await self._database.execute(
                """INSERT INTO snapshots AS old SELECT id, $2, $3, $4 FROM streams WHERE id = $1
                ON CONFLICT (stream) DO UPDATE SET code = $2, version = $3, state = $4
                WHERE old.version < $3 OR old.code <> $2""",
                stream,
                self._code,
                version,
                self._pack(state),
            )
