import asyncio

import pytest

from infra.clock import now
from infra.errors import Unavailable
from infra.postgres.database import connect
from infra.postgres.uptime import Uptime


def test_no_caller_learns_that_service_is_back_without_learning_of_the_outage(databases, monkeypatch):
    async def cut(*_):
        raise Unavailable("The database cannot be reached just now.")

    async def scenario(url):
        async with connect(url) as database:
            went_down = now() - 60_000
            await database.execute("UPDATE deployment SET served_at = $1", went_down)
            uptime = Uptime(database, serving=True)
            # A second caller meets the same half-done refresh while the first is merely slow.
            with monkeypatch.context() as patch:
                patch.setattr(database, "fetch", cut)
                with pytest.raises(Unavailable):
                    await uptime.is_served()
            assert await uptime.is_served()
            assert uptime.outage_at(went_down + 30_000).began_at == went_down

    asyncio.run(scenario(databases.create()))


def test_each_beat_takes_a_new_page_and_the_pages_are_given_back(databases):
    async def sizes(url):
        async with connect(url) as database:
            uptime, found = Uptime(database, serving=True), []
            for beats in (1, 1, 300):
                async with database.transaction() as connection:
                    for _ in range(beats):
                        await uptime.beat(connection)
                found.append(await database.fetchval("SELECT pg_relation_size('spare_pages') / 8192"))
            return found

    assert asyncio.run(sizes(databases.create())) == [1, 2, 302 - 256]
