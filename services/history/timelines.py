"""A table as it was at any moment, which is a short fold away from a state that is kept."""

from collections import OrderedDict

from domain.games import GAMES
from domain.kernel.feed import Entry
from domain.table.replay import replay
from domain.table.state import Table
from infra.postgres import streams
from infra.postgres.copies import cache_of_events
from infra.postgres.database import Database
from services.streams.pacing import paced

CHECKPOINT_EVERY = 64
MOST_CHECKPOINTS = 800

# By table and version. Events never change, so none is ever stale.
_checkpoints: OrderedDict[tuple[str, int], Table] = cache_of_events()


def _keep(table_id: str, version: int, table: Table) -> None:
    _checkpoints[table_id, version] = table
    _checkpoints.move_to_end((table_id, version))
    if len(_checkpoints) > MOST_CHECKPOINTS:
        _checkpoints.popitem(last=False)


async def table_at(database: Database, table_id: str, version: int) -> tuple[Table, Entry]:
    """The table just after that version, and the event that it names."""
    earlier = range(CHECKPOINT_EVERY, version, CHECKPOINT_EVERY)
    start = next((kept for kept in reversed(earlier) if (table_id, kept) in _checkpoints), 0)
    table = _checkpoints.get((table_id, start))
    if table is not None:
        _keep(table_id, start, table)
    async for entries in streams.stretches(database, table_id, start, version):
        async for entry in paced(entries):
            table = replay(GAMES, table, [entry])
            if entry.version % CHECKPOINT_EVERY == 0:
                _keep(table_id, entry.version, table)
    assert table is not None
    return table, entries[-1]
