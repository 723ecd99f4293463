"""A backup is a zip of every table's COPY text, from one snapshot. It fits any supported Postgres."""

import zipfile
from collections.abc import AsyncIterator
from graphlib import TopologicalSorter
from typing import IO

from msgspec import Struct, json

from infra.clock import now
from infra.errors import SetupError
from infra.postgres.database import Connection, Database
from infra.postgres.migrate import applied_migrations, apply_migrations, known_migrations
from infra.postgres.uptime import OUTAGE_MS

FORMAT = "vespers-backup-1"
_MANIFEST = "manifest.json"


class Manifest(Struct):
    format: str
    migrations: list[str]
    columns: dict[str, list[str]]


async def _tables(connection: Connection) -> dict[str, list[str]]:
    """Each table's columns. A table comes after those that it refers to."""
    rows = await connection.fetch(
        """SELECT relname::text AS name,
            ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0
                  AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns,
            ARRAY(SELECT confrelid::regclass::text FROM pg_constraint
                  WHERE conrelid = t.oid AND contype = 'f' AND confrelid <> t.oid) AS parents
        FROM pg_class t
        WHERE relkind = 'r' AND relpersistence = 'p'
            AND relnamespace = current_schema()::regnamespace AND relname <> 'migrations'"""
    )
    columns = {row["name"]: row["columns"] for row in rows}
    order = TopologicalSorter({row["name"]: row["parents"] for row in rows}).static_order()
    return {name: columns[name] for name in order}


async def back_up(database: Database, file: IO[bytes]) -> None:
    async with database.transaction(isolation="repeatable_read", readonly=True) as connection:
        manifest = Manifest(FORMAT, sorted(await applied_migrations(connection)), await _tables(connection))
        if not manifest.migrations:
            raise SetupError("This database holds no Vespers data.")
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.encode(manifest))
            for table, columns in manifest.columns.items():
                with archive.open(f"{table}.tsv", "w", force_zip64=True) as member:
                    await connection.copy_from_table(table, columns=columns, output=member)  # type: ignore[arg-type]


async def _chunks(archive: zipfile.ZipFile, name: str) -> AsyncIterator[bytes]:
    with archive.open(name) as member:
        while chunk := member.read(1 << 20):
            yield chunk


async def _require_unused(connection: Connection, manifest: Manifest) -> None:
    present = await applied_migrations(connection)
    if not present:
        return
    if await connection.fetchval("SELECT EXISTS (SELECT FROM players) OR EXISTS (SELECT FROM streams)"):
        raise SetupError("This database already has players or tables. Restore into an empty one.")
    if await connection.fetchval("SELECT served_at > $1 FROM deployment", now() - OUTAGE_MS):
        raise SetupError("Vespers is serving from this database. Stop it first.")
    if not present <= set(manifest.migrations):
        raise SetupError("The backup is older than this database's schema. Restore into a new database.")


async def restore(database: Database, archive: zipfile.ZipFile) -> None:
    """All or nothing. The data goes into the schema that it came from, which is then brought up to date."""
    manifest = json.decode(archive.read(_MANIFEST), type=Manifest)
    if manifest.format != FORMAT or not set(manifest.migrations) <= known_migrations():
        raise SetupError("The backup was made by a later release of Vespers. Upgrade first.")
    async with database.transaction() as connection:
        await _require_unused(connection, manifest)
        await apply_migrations(connection, set(manifest.migrations))
        tables = await _tables(connection)
        if not manifest.columns.keys() <= tables.keys():
            raise SetupError("The backup holds tables that are not part of Vespers.")
        await connection.execute(f"TRUNCATE {', '.join(name for name in tables if name in manifest.columns)}")
        for table, columns in manifest.columns.items():
            await connection.copy_to_table(table, columns=columns, source=_chunks(archive, f"{table}.tsv"))
        # The original may still be running beside its copy, on the same Redis.
        await connection.execute("UPDATE deployment SET id = left(gen_random_uuid()::text, 8)")
        await apply_migrations(connection, known_migrations())
        await connection.execute("ANALYZE " + ", ".join(manifest.columns))
