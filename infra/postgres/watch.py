"""Each process keeps asking whether Postgres can store, on a connection that does nothing else.

While it gets no answer the pool is shut, so that requests fail at once rather than each waiting its turn.
It opens only after a write has been answered, so a synchronous standby has all that can then be read.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NoReturn

import asyncpg

from infra.errors import Unavailable, with_cause
from infra.postgres.copies import empty_caches
from infra.postgres.database import (
    CANNOT_CONNECT,
    CANNOT_STORE,
    LOST,
    NOT_STORING,
    UNREACHABLE,
    Connection,
    Database,
)
from infra.postgres.primary import find_server
from infra.postgres.uptime import BEAT_SECONDS, OUTAGE_MS

log = logging.getLogger("vespers")

RETRY_SECONDS = 0.2


class Watch:
    def __init__(
        self,
        database: Database,
        seconds: float,
        write: Callable[[Connection], Awaitable[object]],
        on_new_server: Callable[[], object],
    ) -> None:
        """A hang is noticed within `seconds`."""
        self._database = database
        self._rest_seconds = min(BEAT_SECONDS, seconds / 10)
        self._answer_seconds = seconds * 0.8
        self._write = write
        self._on_new_server = on_new_server
        self._line: Any = None
        self._cut = asyncio.Event()
        self._asked_at: float | None = None

    def require_storing(self) -> None:
        waited = time.monotonic() - self._asked_at if self._asked_at else 0
        if self._database.is_shut or waited >= OUTAGE_MS / 1000 - BEAT_SECONDS:
            raise Unavailable(UNREACHABLE)
        if not self._database.is_storing:
            raise Unavailable(NOT_STORING)

    async def check(self) -> None:
        database = self._database
        self._asked_at = time.monotonic()
        silence = asyncio.get_running_loop().call_later(self._answer_seconds, database.shut)
        try:
            refusal = await self._try_writing()
        except (Unavailable, *CANNOT_CONNECT) as error:
            database.shut()
            raise Unavailable(UNREACHABLE) from error.__cause__ or error
        finally:
            silence.cancel()
            self._asked_at = None
        database.is_shut, database.is_storing = self._line.is_closed(), refusal is None
        if refusal:
            raise Unavailable(NOT_STORING) from refusal

    async def run(self) -> NoReturn:
        complaint = None
        while True:
            if self._database.is_shut:
                await asyncio.sleep(RETRY_SECONDS * bool(complaint))
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._rest_seconds):
                        await self._cut.wait()
            self._cut.clear()
            try:
                await self.check()
            except Unavailable as error:
                if complaint != str(error):
                    log.warning(with_cause(error))
                complaint = str(error)
            except Exception:
                log.exception("The database could not be checked.")
                complaint = UNREACHABLE
            else:
                if complaint:
                    log.info("The database is storing again.")
                complaint = None

    def _hang_up(self) -> None:
        if self._line is not None:
            self._line.remove_termination_listener(self._on_cut)
            self._line.terminate()

    async def _try_writing(self) -> asyncpg.PostgresError | None:
        """Returns a refusal that leaves reading possible."""
        if self._line is None or self._line.is_closed() or not self._database.is_storing:
            await self._reconnect()
        try:
            await self._write(self._line)
        except CANNOT_STORE as refusal:
            return refusal
        except (*LOST, asyncpg.LockNotAvailableError):
            raise  # The lock may be an earlier write's, which still awaits its standby.
        except asyncpg.PostgresError as refusal:
            return refusal
        return None

    async def _reconnect(self) -> None:
        self._hang_up()
        database = self._database
        server, known = await find_server(database.hosts), database.server
        if (server.url, server.started_at) != (known.url, known.started_at):
            database.shut()
            database.server = server
            empty_caches()
            self._on_new_server()
        self._line = await database.new_connection()
        self._line.add_termination_listener(self._on_cut)

    def _on_cut(self, line: object) -> None:
        if line is self._line and not self._database.is_shut:
            self._database.shut()
            self._cut.set()
