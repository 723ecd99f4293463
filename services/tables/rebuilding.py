"""Remaking every table's projections from its events, one table at a time, beside a running server."""

from collections import Counter

from domain.games import GAMES
from domain.kernel.audience import only
from domain.table.registry import NotInstalled
from domain.table.replay import replay
from domain.table.view import awaited
from infra.postgres import rebuilding, streams
from infra.postgres.database import Database
from services.streams.changes import due_at, table_projections


async def rebuild_tables(database: Database) -> tuple[int, Counter[str]]:
    """How many were rebuilt, and how many of each game were left because it is not installed."""
    await rebuilding.drop_orphans(database)
    count, left = 0, Counter[str]()
    async for table_id in rebuilding.table_ids(database):
        try:
            await _rebuild(database, table_id)
            count += 1
        except NotInstalled as missing:
            left[missing.game_id] += 1
    return count, left


async def _rebuild(database: Database, table_id: str) -> None:
    table, version = None, 0
    while True:
        async for entries in streams.stretches(database, table_id, version):
            table, version = replay(GAMES, table, entries), entries[-1].version
        if table is None:
            return
        due, waiting = due_at(table, entries[-1].at), only(*awaited(table))
        if await rebuilding.reproject(
            database, table_id, version, due, waiting, table_projections(table_id, table)
        ):
            return
