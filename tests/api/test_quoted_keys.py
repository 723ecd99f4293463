"""An Idempotency-Key in quotes is the same key, also where version 0.1.0 stored the quotes."""

import asyncio
import json

import pytest
from msgspec.structs import replace

from domain.campaign.commands import Create
from domain.campaign.decide import create as create_campaign
from domain.games import GAMES
from domain.table.commands import Create as CreateTable
from domain.table.commands import Say
from domain.table.creation import Setup, create
from domain.table.state import Actor
from infra import ids
from infra.clock import now
from infra.settings import Settings
from services.access import Visitor
from services.app import open_app
from services.streams.changes import campaign_change
from services.streams.idempotency import request_key
from services.tables.commands import run_command
from services.tables.storing import store
from tests.support.client import Client, ok, problem, seated_table

KEYS = ["abc", 'a "b" \\c', "k" * 198]


def app_of(server):
    return open_app(Settings(database_url=server.database_url, redis_url=server.redis_url))


@pytest.mark.parametrize("key", [*KEYS, "k" * 200], ids=len)
def test_either_spelling_repeats_the_other(server, key):
    for first, second in ((key, json.dumps(key)), (json.dumps(key), key)):
        table, [ada, _] = seated_table(server.url)
        said = ada.send(table, "table.say", key=first, text="Once")
        assert ada.send(table, "table.say", key=second, text="Once") == said
        problem(ada.attempt(table, "table.say", key=second, text="Other"), 422)
        body = {"game": "run-nun-run"}
        assert ok(ada.post("/v1/tables", body, first)) == ok(ada.post("/v1/tables", body, second))


@pytest.mark.parametrize("key", ['""', '" a"', '"a"b"', '"a', r'"\n"'])
def test_what_only_looks_quoted_is_a_key_as_it_stands(server, key):
    table, [ada, _] = seated_table(server.url)
    ada.send(table, "table.say", key=key, text="Once")
    stored = (
        f"SELECT idempotency_key FROM commands WHERE stream = '{table['id']}' ORDER BY version DESC LIMIT 1"
    )
    assert server.sql(stored) == key


@pytest.mark.parametrize("key", KEYS, ids=len)
def test_a_command_stored_with_its_quotes_is_not_carried_out_again(server, key):
    table, [ada, _] = seated_table(server.url)

    async def say_as_the_first_release_did():
        async with app_of(server) as app:
            quoted = replace(request_key(key, Say("Once")), key=json.dumps(key))
            await run_command(
                app, table["id"], Visitor(await app.players.grant(ada.token)), Say("Once"), quoted
            )

    asyncio.run(say_as_the_first_release_did())
    # With the table in its cache, the server tries to store first and looks for the key only after.
    view, said = ada.view(table), ada.events(table, after=table["cursor"])
    for spelling in (key, json.dumps(key)):
        assert ada.send(table, "table.say", key=spelling, text="Once") == {"events": said, "view": view}


def test_a_table_and_a_campaign_created_under_a_quoted_key_are_found_again(server):
    ada, quoted = Client.register(server.url), '"abc"'
    table_body, campaign_body = {"game": "run-nun-run"}, {"name": "Lent"}

    async def create_as_the_first_release_did():
        """It made the id from the key as it came, and stored it so."""
        async with app_of(server) as app:
            table, campaign = (ids.id_for_request(kind, ada.id, quoted) for kind in (ids.TABLE, ids.CAMPAIGN))
            key = replace(request_key("abc", table_body), key=quoted)
            decision = create(GAMES["run-nun-run"], Setup(host=ada.id), b"seed", now())
            await store(app, table, None, decision, Actor(ada.id), CreateTable(), key)
            key, command = replace(request_key("abc", campaign_body), key=quoted), Create("Lent")
            decision = create_campaign(ada.id, command, b"seed", now())
            await app.store.commit(
                campaign_change(app.campaigns, campaign, None, decision, ada.id, command, key)
            )
            return table, campaign

    table, campaign = asyncio.run(create_as_the_first_release_did())
    for spelling in ("abc", quoted):
        assert ok(ada.post("/v1/tables", table_body, spelling))["id"] == table
        assert ok(ada.post("/v1/campaigns", campaign_body, spelling))["id"] == campaign
