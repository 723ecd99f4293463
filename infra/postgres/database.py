"""The connection pool. A database that cannot be reached, or cannot store, surfaces as `Unavailable`."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias
from weakref import WeakSet

import asyncpg

from infra.errors import SetupError, Unavailable, first_line
from infra.postgres.primary import Server, find_server, require_whole_sessions
from infra.postgres.urls import Hosts, read_url

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

Connection: TypeAlias = "PoolConnectionProxy[asyncpg.Record]"

log = logging.getLogger("vespers")

QUERY_SECONDS = 10
# As shares of that time. A wait for a lock outlasts the idle transaction that holds it.
WAIT_SHARE = 0.5
IDLE_SHARE = 0.3

UNREACHABLE = "The database cannot be reached just now."
NOT_STORING = "The database cannot store anything just now."

CANNOT_STORE = (asyncpg.DiskFullError, asyncpg.ReadOnlySQLTransactionError)
LOST = (
    ConnectionError,
    TimeoutError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.TransactionTimeoutError,
)
CANNOT_CONNECT = (*LOST, OSError, asyncpg.PostgresError, asyncpg.TargetServerAttributeNotMatched, ValueError)
# A query may be left half done by these: a timeout is an OSError, and so is a COPY to a full disk.
_GIVEN_UP = (asyncio.CancelledError, OSError)

# Every query has its index. Left to choose, Postgres would keep a scan planned while a table was tiny.
_SESSION = """
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET jit = off;
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
"""


class Locked(Unavailable):
    """Another transaction holds what a write needs. Nothing was written."""

    def __init__(self) -> None:
        super().__init__("Another request is holding this one up. Try again.")


def _timeouts(query_seconds: float | None) -> str:
    """A frozen process must not keep its locks. `transaction_timeout` is in Postgres 17 and later."""
    if query_seconds is None:
        return ""
    whole = query_seconds * 1000
    return f"""
    SET statement_timeout = {whole:.0f};
    SET lock_timeout = {whole * WAIT_SHARE:.0f};
    SET idle_in_transaction_session_timeout = {whole * IDLE_SHARE:.0f};
    SELECT set_config('transaction_timeout', '{whole:.0f}', false)
    WHERE current_setting('transaction_timeout', true) IS NOT NULL;
    """


async def _keep_as_it_is(connection: Any) -> None:
    """Nothing leaves session state behind, so the pool's reset query would be a wasted round trip."""


class Database:
    """All its connections go to one `server`. A `Watch` shuts it when that is lost, and finds the next."""

    def __init__(
        self, hosts: Hosts, server: Server, connections: int, query_seconds: float | None, session: str
    ) -> None:
        self.hosts = hosts
        self.server = server
        self.is_shut = False
        self.is_storing = True
        self.wait_seconds = (query_seconds or QUERY_SECONDS) * WAIT_SHARE
        self._query_seconds = query_seconds
        self._session = _SESSION + _timeouts(query_seconds) + session
        self._opened: WeakSet[Any] = WeakSet()
        self._waits: set[asyncio.Timeout] = set()
        self._pool: asyncpg.Pool[asyncpg.Record] = asyncpg.create_pool(
            min_size=0, max_size=connections, connect=self.new_connection, reset=_keep_as_it_is
        )
        # The pool lets newcomers overtake those who wait, so under load some would wait until they time out.
        self._places = asyncio.Semaphore(connections)

    async def __aenter__(self) -> "Database":
        await self._pool
        return self

    async def __aexit__(self, *_: object) -> None:
        self._pool.terminate()
        self.shut()

    async def new_connection(self, *_: object, **__: object) -> Any:
        """Outside the pool, unless the pool is the caller."""
        connection = None
        try:
            connection = await asyncpg.connect(
                self.server.url,
                timeout=self.hosts.connect_seconds,
                command_timeout=self._query_seconds,
                server_settings={"application_name": "vespers"},
            )
            self._opened.add(connection)
            # json goes in and out as bytes, which msgspec reads and writes.
            await connection.set_type_codec(
                "json", schema="pg_catalog", encoder=bytes, decoder=bytes, format="binary"
            )
            await connection.execute(self._session)
            if await connection.fetchval("SELECT pg_postmaster_start_time()") != self.server.started_at:
                self.shut()
                raise ConnectionError("Postgres has restarted, or another has taken its address.")
        except BaseException as error:
            if connection is not None:
                connection.terminate()
            if isinstance(error, CANNOT_CONNECT):
                raise Unavailable(UNREACHABLE) from error
            raise
        return connection

    def shut(self) -> None:
        """Fails everything under way, and all that follows until `is_shut` is cleared."""
        self.is_shut = True
        for wait in self._waits:
            if not wait.expired():
                wait.reschedule(0)
        for connection in list(self._opened):
            # As if the server had hung up. `terminate` gives a query between two steps an AttributeError.
            if not connection.is_closed():
                connection._transport.abort()

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        if self.is_shut:
            raise Unavailable(UNREACHABLE)
        wait = asyncio.timeout(self.wait_seconds)
        self._waits.add(wait)
        try:
            async with wait, self._places, self._pool.acquire() as connection:
                self._waits.remove(wait)
                wait.reschedule(None)
                try:
                    yield connection
                except (*_GIVEN_UP, asyncpg.ReadOnlySQLTransactionError):
                    # Hanging up keeps asyncpg from cancelling the query. A commit that awaits a standby
                    # would become visible if it were cancelled, and a hung server would never confirm it.
                    # A read-only session may stay so after the server takes writes again.
                    with suppress(asyncpg.InterfaceError):
                        connection.terminate()
                    raise
        except CANNOT_STORE as error:
            self.is_storing = False
            raise Unavailable(NOT_STORING) from error
        except asyncpg.LockNotAvailableError as error:
            raise Locked from error
        except LOST as error:
            raise Unavailable(UNREACHABLE) from error
        finally:
            self._waits.discard(wait)

    @asynccontextmanager
    async def transaction(self, **options: Any) -> AsyncIterator[Connection]:
        async with self.connection() as connection:
            transaction = connection.transaction(**options)
            await transaction.start()
            try:
                yield connection
            except _GIVEN_UP:
                raise  # Hanging up rolls back.
            except BaseException:
                await transaction.rollback()
                raise
            await transaction.commit()

    async def fetch(self, sql: str, *arguments: object) -> list[asyncpg.Record]:
        async with self.connection() as connection:
            return await connection.fetch(sql, *arguments)

    async def fetchrow(self, sql: str, *arguments: object) -> asyncpg.Record | None:
        async with self.connection() as connection:
            return await connection.fetchrow(sql, *arguments)

    async def fetchval(self, sql: str, *arguments: object) -> Any:
        async with self.connection() as connection:
            return await connection.fetchval(sql, *arguments)

    async def execute(self, sql: str, *arguments: object) -> None:
        async with self.connection() as connection:
            await connection.execute(sql, *arguments)


async def _usable_server(hosts: Hosts, standby_will_do: bool) -> Server:
    try:
        server = await find_server(hosts, standby_will_do=standby_will_do)
        await require_whole_sessions(hosts, server)
    except CANNOT_CONNECT as error:
        cause = first_line(error)
        if hosts.binding_replaced and isinstance(error, ssl.SSLCertVerificationError):
            cause = (
                f"{error.verify_message}. Vespers meets channel_binding=require by verifying the server, "
                "so use the name in its certificate and add sslrootcert=FILE with your provider's root."
            )
        raise SetupError(f"Cannot connect to Postgres at VESPERS_DATABASE_URL: {cause}") from error
    if hosts.binding_replaced:
        log.warning("Vespers has no channel binding, and uses sslmode=verify-full in its place.")
    return server


@asynccontextmanager
async def connect(
    url: str,
    connections: int = 2,
    query_seconds: float | None = None,
    *,
    beside_play: bool = False,
    standby_will_do: bool = False,
) -> AsyncIterator[Database]:
    """`beside_play` is for an operator's command: its queries may be long, but it may not sit on a lock."""
    hosts = read_url(url)
    server = await _usable_server(hosts, standby_will_do)
    session = f"SET idle_in_transaction_session_timeout = '{QUERY_SECONDS * IDLE_SHARE}s'" * beside_play
    try:
        async with Database(hosts, server, connections, query_seconds, session) as database:
            yield database
    except (asyncpg.InsufficientPrivilegeError, asyncpg.InvalidSchemaNameError) as error:
        raise SetupError(
            f"The role in VESPERS_DATABASE_URL lacks a right: {first_line(error)}. Use the database's owner, "
            "or have its owner run GRANT USAGE, CREATE ON SCHEMA public TO that role."
        ) from error
