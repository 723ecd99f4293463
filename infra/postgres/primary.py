"""Finding the primary among a URL's hosts, and checking that nothing in between spoils its sessions."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any

import asyncpg
from msgspec import Struct

from infra.errors import SetupError
from infra.postgres.urls import Hosts

_STATE = """SELECT pg_postmaster_start_time(), pg_is_in_recovery(),
    current_setting('transaction_read_only')::boolean"""
_TIMELINE = "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)"
_BACKEND = "SELECT pg_backend_pid()"


class Server(Struct, frozen=True):
    """One run of one Postgres."""

    url: str
    started_at: datetime
    standby: bool
    read_only: bool


@asynccontextmanager
async def _visit(hosts: Hosts, url: str) -> AsyncIterator[Any]:
    """Prepares and sets nothing, so that it is harmless through any pooler."""
    async with asyncio.timeout(hosts.connect_seconds):
        connection = await asyncpg.connect(url, statement_cache_size=0, timeout=hosts.connect_seconds)
        try:
            yield connection
        finally:
            connection.terminate()


async def _server_at(hosts: Hosts, url: str) -> Server:
    async with _visit(hosts, url) as connection:
        return Server(url, *await connection.fetchrow(_STATE))


async def _timeline(hosts: Hosts, server: Server) -> str:
    async with _visit(hosts, server.url) as connection:
        return str(await connection.fetchval(_TIMELINE))


async def find_server(hosts: Hosts, *, standby_will_do: bool = False) -> Server:
    """A standby is otherwise never used, even to read: it may lack a command that was acknowledged."""
    answers = await asyncio.gather(*(_server_at(hosts, url) for url in hosts.urls), return_exceptions=True)
    servers = [answer for answer in answers if isinstance(answer, Server)]
    primaries = [server for server in servers if not server.standby]
    if len(primaries) > 1:
        # A replaced primary has come back. Each promotion begins a higher timeline.
        timelines = {server: await _timeline(hosts, server) for server in primaries}
        return max(primaries, key=lambda server: (timelines[server], not server.read_only))
    if usable := primaries or (servers if standby_will_do else []):
        return usable[0]
    failures = (answer for answer in answers if isinstance(answer, BaseException))
    raise next(failures, ConnectionError("it names only standbys. Add the primary to its hosts."))


async def require_whole_sessions(hosts: Hosts, server: Server) -> None:
    """Behind a pooler in transaction mode, two clients share a backend, or one is moved to another."""
    async with _visit(hosts, server.url) as first:
        backend = await first.fetchval(_BACKEND)
        if backend == first.get_server_pid():  # A pooler makes this number up, so there is none.
            return
        async with _visit(hosts, server.url) as second:
            for _ in range(5):
                async with second.transaction():
                    if (
                        await second.fetchval(_BACKEND) == backend
                        or await first.fetchval(_BACKEND) != backend
                    ):
                        raise SetupError(
                            "VESPERS_DATABASE_URL leads to a pooler in transaction mode. "
                            "Use the database's direct address, or a pooler in session mode."
                        )
