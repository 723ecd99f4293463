"""What other parts of the server ask of campaigns, called in this process."""

import asyncio

import pytest

from domain.table.commands import Say
from services.access import Visitor
from services.campaigns.departures import leave_all_campaigns
from services.campaigns.feed import Reader, cursor_now, follow_campaign, long_poll, read_campaign
from services.campaigns.views import export_campaigns
from services.errors import NotFound
from services.streams.following import Follower
from services.tables.commands import run_command
from services.tables.eviction import evict_from_table
from tests.support.accounts import done, mint
from tests.support.campaigns import Member
from tests.support.in_process import within


@pytest.fixture
def seated(server):
    owner = Member.found(server.url)
    ada, table = owner.invite(), owner.lay()
    owner.seat(table)
    ada.seat(table)
    return owner, ada, table


def test_a_seated_players_move_never_loads_the_campaign(server, seated):
    owner, ada, table = seated
    bystander = owner.invite("Bea")

    async def use(app):
        await run_command(app, table["id"], Visitor(await app.players.grant(ada.token)), Say("Hello"))
        assert app.campaigns.cached(owner.campaign) is None
        await evict_from_table(app, table["id"], bystander.id)
        assert app.campaigns.cached(owner.campaign) is None
        await evict_from_table(app, table["id"], ada.id)
        assert app.campaigns.cached(owner.campaign).state.tables_attended(ada.id) == []

    within(server, use)


def test_leaving_all_campaigns_hands_on_what_she_owns_and_can_be_repeated(server, seated):
    owner, ada, table = seated
    owner.add_character("Vesna")

    async def use(app):
        [export] = await export_campaigns(app, owner.id)
        assert (export.role, [character.name for character in export.characters]) == ("owner", ["Vesna"])
        for _ in range(2):
            await leave_all_campaigns(app, owner.id)
        assert await export_campaigns(app, owner.id) == []

    within(server, use)
    assert (ada.look()["owner"], ada.view(table)["host"], len(ada.view(table)["seats"])) == (
        ada.id,
        ada.id,
        1,
    )


def test_a_public_reader_gets_none_of_her_own_secrets_and_nothing_once_she_has_left(server, seated):
    owner, _, table = seated

    async def use(app):
        reader = Reader(owner.id, public=True)
        cursor = await cursor_now(app, owner.campaign, reader)
        owner.do("say", text="for masters", hidden=True)
        owner.send(table, "table.say", text="a whisper", to=2)
        owner.send(table, "table.say", text="aloud")
        page = await read_campaign(app, owner.campaign, reader, cursor, 10)
        assert [event.text.rpartition(": ")[2] for event in page.events] == ["aloud"]
        owner.do("leave")
        with pytest.raises(NotFound):
            await read_campaign(app, owner.campaign, reader, page.cursor, 10)

    within(server, use)


@pytest.mark.parametrize("by_stream", [True, False])
def test_a_heartbeat_hands_a_revoked_token_nothing_that_its_wake_up_missed(server, seated, by_stream):
    owner, _, _ = seated
    overlay, reader = mint(owner, read_only=True), Reader(owner.id, play=False)

    async def use(app):
        """This app serves nobody, so it hears nothing from other nodes."""
        grant = await app.players.grant(overlay.token)
        cursor = str(owner.look()["cursor"])
        received = []

        async def follow(follower):
            if not by_stream:
                received.extend((await long_poll(app, follower, owner.campaign, reader, cursor, 10)).events)
                return
            async for frames in await follow_campaign(app, follower, grant, owner.campaign, reader, cursor):
                received.extend(frame.event for frame in frames if frame.event)

        class Watched(Follower):
            async def changes(self):
                idle.set()
                return await super().changes()

        idle = asyncio.Event()
        with app.wakeups.listening(owner.campaign, owner.id) as listener:
            following = asyncio.create_task(follow(Watched(app.players, overlay.token, listener)))
            await idle.wait()
            done(overlay.request("DELETE", "/v1/me/token"))
            app.players.forget()
            owner.do("say", text="for masters", hidden=True)
            idle.clear()
            await app.wakeups.heartbeat()
            again = asyncio.create_task(idle.wait())
            await asyncio.wait([following, again], return_when=asyncio.FIRST_COMPLETED)
            app.wakeups.heard(owner.campaign, 0)
            await following
        return received

    assert within(server, use) == []
