import asyncio

import asyncpg
import pytest

from domain.kernel.audience import PUBLIC
from domain.kernel.feed import Fact, Position, number
from domain.table.events import Started
from infra.errors import SetupError
from infra.postgres.appends import Append, Appender, Conflict
from infra.postgres.database import connect
from infra.postgres.migrate import migrate, require_current
from infra.postgres.streams import END, entries_between


def append(stream, after, *texts):
    facts = [Fact(Started(), PUBLIC, text) for text in texts]
    return Append(stream=stream, entries=number(facts, Position(after, after), 0), command={})


def test_each_append_in_a_batch_wins_or_loses_whole_and_alone(databases):
    async def scenario(url):
        async with connect(url) as database:
            appender = Appender(database)
            await appender.append_together([append(stream, 0, "first") for stream in "abcd"], [])
            batch = [
                append("a", 1, "won"),
                append("a", 1, "lost", "lost too"),
                append("b", 1, "fine", "bad \0"),
                append("c", 5, "past a gap"),
                append("d", 1, "won"),
            ]
            results = await asyncio.gather(*map(appender.append, batch), return_exceptions=True)
            with pytest.raises(Conflict):
                await appender.append_together([append("a", 2, "half"), append("d", 1, "stale")], [])
            with pytest.raises(asyncpg.RaiseError):
                await database.execute("UPDATE events SET text = 'rewritten'")
            return results, {s: [e.text for e in await entries_between(database, s, 2, END)] for s in "abcd"}

    results, stored = asyncio.run(scenario(databases.create()))
    assert [type(r) for r in results] == [
        type(None),
        Conflict,
        asyncpg.UntranslatableCharacterError,
        Conflict,
        type(None),
    ]
    assert stored == {"a": ["won"], "b": [], "c": [], "d": ["won"]}


def test_nodes_that_migrate_together_apply_each_script_once(databases):
    async def scenario(url):
        async with connect(url, connections=4) as database:
            with pytest.raises(SetupError, match="vespers migrate"):
                await require_current(database)
            applied = await asyncio.gather(*(migrate(database) for _ in range(4)))
            await require_current(database)
            return applied

    assert sorted(map(bool, asyncio.run(scenario(databases.create(migrated=False))))) == [False] * 3 + [True]
