from collections.abc import Set
from importlib.resources import files

from infra.errors import SetupError
from infra.postgres.database import Connection, Database

OLDEST_POSTGRES = 15
_LOCK = 0x76657370  # Any number, as long as every node takes the same.
_SCRIPTS = files(__package__) / "migrations"


def known_migrations() -> set[str]:
    return {file.name for file in _SCRIPTS.iterdir() if file.name.endswith(".sql")}


async def applied_migrations(connection: Connection) -> set[str]:
    # By a query, since a look-up by name may not yet see what was created while this waited for its turn.
    if not await connection.fetchval(
        """SELECT true FROM pg_tables
        WHERE tablename = 'migrations' AND schemaname = ANY(current_schemas(false))"""
    ):
        return set()
    return {row["name"] for row in await connection.fetch("SELECT name FROM migrations")}


async def apply_migrations(connection: Connection, wanted: Set[str]) -> list[str]:
    """Within a transaction. Nodes that start together take turns."""
    if connection.get_server_version().major < OLDEST_POSTGRES:
        raise SetupError(f"Vespers needs Postgres {OLDEST_POSTGRES} or later.")
    if (encoding := await connection.fetchval("SHOW server_encoding")) != "UTF8":
        raise SetupError(f"The database's encoding is {encoding}; Vespers needs UTF8.")
    await connection.execute("SELECT pg_advisory_xact_lock($1)", _LOCK)
    missing = sorted(wanted - await applied_migrations(connection))
    if missing:  # Otherwise a role that cannot create tables will do.
        await connection.execute("CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY)")
    for name in missing:
        await connection.execute((_SCRIPTS / name).read_text("utf-8"))
        await connection.execute("INSERT INTO migrations VALUES ($1)", name)
    return missing


async def migrate(database: Database) -> list[str]:
    """Applies what is missing, all or nothing."""
    async with database.transaction() as connection:
        return await apply_migrations(connection, known_migrations())


async def require_current(database: Database) -> None:
    async with database.connection() as connection:
        if known_migrations() - await applied_migrations(connection):
            raise SetupError("The database is not up to date. Run `vespers migrate` first.")
