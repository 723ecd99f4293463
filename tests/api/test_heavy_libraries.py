"""Large libraries must not fill the database or a process's memory."""

import asyncio

import pytest

from domain.campaign.commands import AddEntry, Arrival, Create, Import, RemoveEntries
from domain.games.cain.library import LibraryEntry
from infra.settings import Settings
from services import limits
from services.app import open_app
from services.campaigns.commands import create_campaign, run_campaign_command
from services.errors import OverLimit
from services.streams.bulk import bulk_of_libraries
from tests.support.client import Client


def ten_kilobytes(letter):
    return Import(tuple(Arrival(LibraryEntry("gear", f"Rope {n}", letter * 1000)) for n in range(10)))


def in_process(server, test):
    async def run():
        async with open_app(Settings(database_url=server.database_url, redis_url=server.redis_url)) as app:
            await test(app)

    asyncio.run(run())


async def found(app, player):
    return (await create_campaign(app, player, Create("Lent"), None)).id


def test_rewriting_a_library_has_a_daily_limit(server, monkeypatch):
    monkeypatch.setattr(limits, "LIBRARY_BYTES_A_DAY", 25_000)
    eve, ada = (Client.register(server.url).id for _ in range(2))

    async def test(app):
        campaign = await found(app, eve)
        # A file that changes nothing counts for nothing.
        for letter in "aaab":
            await run_campaign_command(app, campaign, eve, ten_kilobytes(letter))
        before = await app.campaigns.fresh(campaign)
        for command in (ten_kilobytes("c"), AddEntry(kind="gear", name="Tome", description="c" * 4000)):
            with pytest.raises(OverLimit, match="25,000 bytes a day"):
                await run_campaign_command(app, campaign, eve, command)
        assert await app.campaigns.fresh(campaign) == before
        await run_campaign_command(app, campaign, eve, RemoveEntries(tuple(before.state.library)))
        await run_campaign_command(app, await found(app, ada), ada, ten_kilobytes("c"))

    in_process(server, test)


def test_the_cache_forgets_the_oldest_large_libraries(server):
    ada = Client.register(server.url).id

    async def test(app):
        _, old, *_ = ids = [await found(app, ada) for _ in range(4)]
        for campaign in ids[1:]:
            await run_campaign_command(app, campaign, ada, ten_kilobytes("a"))
        library = app.campaigns.cached(old).state.library
        await bulk_of_libraries(app.campaigns, 25_000).shed()
        assert [app.campaigns.cached(id) is not None for id in ids] == [True, False, True, True]
        assert (await app.campaigns.fresh(old)).state.library == library

    in_process(server, test)
