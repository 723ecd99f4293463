"""Queries that run often read only what they find, however many tables the database holds."""

import asyncio
from functools import partial

import pytest
from msgspec import json

from infra.postgres import channel_outbox, due, lobby
from infra.postgres.database import connect
from infra.postgres.lobby import LobbyFilter

TABLES = 5000
_FILL = f"""
INSERT INTO streams (id, due_at) SELECT 'tbl_' || n, CASE WHEN n = 1 THEN 1 END
FROM generate_series(1, {TABLES}) n;
INSERT INTO tables (id, game, name, status, visibility, host, seeded, created_at, seats, outcome, offered)
SELECT id, 'cain', '', 'playing', 'private', 'bea', false, 1, '[]', 'null',
    CASE WHEN due_at = 1 THEN '{{ada}}'::text[] ELSE '{{}}' END
FROM streams;
INSERT INTO players (id, name, created_at) VALUES ('ada', 'Ada', 1);
INSERT INTO channels (player, id, kind, url, site, after_seconds, created_at, maker, failures, not_before)
SELECT 'ada', id, 'ntfy', '', '', 60, 1, '', 0, 0 FROM streams;
INSERT INTO channel_outboxes (stream, player, channel, feed, created_at, head, seen, due_at)
SELECT id, 'ada', id, 1, 1, 0, 0, due_at FROM streams;
ANALYZE streams, tables, channels, channel_outboxes;
"""


@pytest.fixture(scope="module")
def crowded(databases):
    url = databases.create()
    databases.execute(_FILL, url)
    return url


def rows_read(plan):
    own = (plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)) * plan["Actual Loops"]
    return max([own, *map(rows_read, plan.get("Plans", ()))])


class Explained:
    """Stands for a `Database`, and notes the most rows that any step of a query reads."""

    def __init__(self, database):
        self._database, self.most = database, 0

    def __getattr__(self, name):
        async def run(sql, *arguments):
            found = await getattr(self._database, name)(sql, *arguments)
            [explained] = json.decode(
                await self._database.fetchval(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}", *arguments)
            )
            self.most = max(self.most, rows_read(explained["Plan"]))
            return found

        return run


@pytest.mark.parametrize(
    "query",
    [
        partial(lobby.tables_offered, player="ada"),
        partial(lobby.search, wanted=LobbyFilter(player="ada", offered=True, limit=50)),
        partial(due.lease, now=1, until=1, most=200, except_owners=["cy"]),
        partial(channel_outbox.lease_due, token="", now=1, until=1, most=100, except_owners=["cy"]),
    ],
    ids=["offers at deletion", "offers in the lobby", "due streams", "due channels"],
)
def test_finding_one_table_does_not_read_the_others(crowded, query):
    async def run():
        async with connect(crowded) as database:
            explained = Explained(database)
            return len(await query(explained)), explained.most

    found, most = asyncio.run(run())
    assert found == 1 and most < 10
