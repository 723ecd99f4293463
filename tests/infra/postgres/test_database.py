import asyncio
import time

import uvloop

from infra.errors import Unavailable
from infra.postgres.database import connect


def test_connections_go_to_those_who_have_waited_longest(databases):
    served = []

    async def greedy(database, name):
        for _ in range(3):
            async with database.connection() as connection:
                served.append(name)
                await connection.execute("SELECT 1")

    async def scenario(url):
        async with connect(url, connections=1) as database:
            await asyncio.gather(*(greedy(database, name) for name in "abc"))

    asyncio.run(scenario(databases.create(migrated=False)))
    assert "".join(served) == "abcabcabc"


def test_a_query_is_unavailable_at_whichever_step_the_database_is_shut(databases):
    async def outcome(database, steps):
        await database.execute("SELECT 1")
        query = asyncio.create_task(database.fetchval(f"SELECT {steps}"))
        for _ in range(steps):
            await asyncio.sleep(0)
            time.sleep(0.005)  # noqa: ASYNC251 - so that Postgres has answered by the loop's next step
        database.shut()
        [result] = await asyncio.gather(query, return_exceptions=True)
        await asyncio.sleep(0.01)
        database.is_shut = False
        return type(result)

    async def scenario(url):
        async with connect(url, connections=1) as database:
            return {await outcome(database, steps) for steps in range(12)}

    assert uvloop.run(scenario(databases.create(migrated=False))) - {int} == {Unavailable}
