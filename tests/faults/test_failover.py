"""A primary with a real synchronous standby, both named in one URL."""

import asyncio

import pytest

from domain.games import GAMES
from infra.errors import Unavailable
from infra.postgres.database import connect
from tests.faults import reckoning
from tests.faults.clients import Clients
from tests.support.client import ok, problem, seated_table
from tests.support.postgres import Replicated
from tests.support.servers import Deployment, eventually, frozen

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    env = {"VESPERS_DATABASE_SECONDS": "3", "PGCONNECT_TIMEOUT": "1"}
    with (
        Replicated(tmp_path_factory.mktemp("pair")) as pair,
        Deployment(pair, tmp_path_factory.mktemp("nodes"), apis=2, env=env) as deployment,
    ):
        yield deployment


@pytest.fixture
def nodes(running):
    running.databases.standby.kill()
    running.databases.add_standby()
    eventually(lambda: all(api.ready() for api in running.apis))
    return running


def texts(player, table):
    return [event["data"]["text"] for event in player.events(table) if event["type"] == "table.said"]


def test_play_follows_a_promotion_unaided_and_loses_nothing(nodes, tmp_path):
    clients = Clients([api.url for api in nodes.apis], seed=1, unattended=False)
    lanes = [clients.thread(clients.play, game) for game in GAMES]

    def play_on():
        enough = clients.acknowledged + 20
        eventually(lambda: clients.acknowledged >= enough or clients.failures)

    try:
        play_on()
        nodes.databases.postgres.kill()
        nodes.databases.promote()
        play_on()
    finally:
        clients.stopping.set()
    eventually(lambda: not any(thread.is_alive() for thread in (*lanes, *clients.followers)))
    assert clients.failures == []
    assert clients.retries
    reckoning.reckon(nodes, clients.witnesses, tmp_path)
    table, [ada] = seated_table(nodes.url, ["nun"], turn_seconds=1)
    assert eventually(lambda: ada.events(table, table["cursor"])), "the worker has followed too"
    ada.send(table, "table.abandon")


def test_a_commit_that_awaits_its_standby_is_shown_to_nobody_even_after_a_restart(nodes):
    pair = nodes.databases
    table, [ada] = seated_table(nodes.url, ["nun"])
    ada.send(table, "table.say", text="On both")
    pair.standby.kill()

    def assert_unacknowledged():
        for player in (ada, ada.at(nodes.apis[1].url)):
            problem(player.attempt(table, "table.say", "key", text="On one"), 503)
            assert "On one" not in player.get(f"/v1/tables/{table['id']}/events").text
            problem(player.get("/health"), 503)

    async def time_out():
        async with connect(nodes.database_url, query_seconds=1) as database:
            with pytest.raises(Unavailable):
                await database.execute("INSERT INTO outages VALUES (1, 2)")

    assert_unacknowledged()
    asyncio.run(time_out())
    # Nothing has cancelled either commit: not the driver, and none of the session's timeouts.
    waiting = "SELECT min(now() - xact_start) > '1.5 s' FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    eventually(lambda: nodes.sql(waiting) == "t")
    stored = "SELECT count(*) FROM events WHERE text LIKE '%On one%'"
    assert (nodes.sql(stored), nodes.sql("SELECT * FROM outages WHERE began_at = 1")) == ("0", "")
    pair.postgres.kill()
    pair.postgres.start()
    assert nodes.sql(stored) == "1", "recovery has made it visible, though the standby lacks it"
    eventually(lambda: nodes.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
    assert_unacknowledged()
    pair.standby.start()
    eventually(nodes.apis[0].ready)
    ok(ada.attempt(table, "table.say", "key", text="On one"))
    assert texts(ada, table) == ["On both", "On one"]


def test_a_standby_that_lagged_is_believed_over_every_cache_and_over_the_old_primary(nodes):
    pair, old = nodes.databases, nodes.databases.postgres
    table, [ada] = seated_table(nodes.url, ["nun"])
    ada.send(table, "table.say", text="Kept")
    pair.set("synchronous_standby_names", "")
    pair.standby.kill()
    ada.send(table, "table.say", text="Lost")
    lost = ok(ada.get(f"/v1/tables/{table['id']}/receipt"))
    with frozen(old):  # A host that hangs does not hide the one after it.
        pair.standby.start()
        pair.promote()
        eventually(lambda: not nodes.apis[0].ready())
        eventually(lambda: all(api.ready() for api in nodes.apis))
        old.kill()
    old.start()
    late = nodes.add_api()
    ada.at(late.url).send(table, "table.say", text="New")
    assert texts(ada, table) == ["Kept", "New"]
    receipt = ok(ada.get(f"/v1/tables/{table['id']}/receipt"))
    assert receipt == ok(ada.at(late.url).get(f"/v1/tables/{table['id']}/receipt")) != lost
    nodes.apis.pop().kill()
