"""Deadlines and bots, with no client connected."""

import time
from datetime import datetime

import pytest
import redis

from tests.support.client import Client, moves, ok, problem, seated_table
from tests.support.servers import eventually


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def stored_types(deployment, table):
    """Asks Postgres, since a request to the API might be what applies a deadline."""
    return deployment.sql(f"SELECT type FROM events WHERE stream = '{table['id']}' ORDER BY version").split()


def timeouts(deployment, table):
    where = f"stream = '{table['id']}' AND body->>'type' = 'table.expire'"
    return [
        int(at) / 1000
        for at in deployment.sql(f"SELECT at FROM commands WHERE {where} ORDER BY version").split()
    ]


def test_an_idle_table_misses_three_deadlines_never_early_and_pauses(server):
    table, [ada, _] = seated_table(server.url, turn_seconds=1)
    eventually(lambda: "table.paused" in stored_types(server, table))
    started = next(moment(e["at"]) for e in ada.events(table) if e["type"] == "table.started")
    fired = timeouts(server, table)
    assert len(fired) == 3
    assert all(later - earlier >= 0.9995 for earlier, later in zip([started, *fired], fired, strict=False))
    assert ada.view(table)["deadline"] is None
    assert ada.send(table, "table.resume")["view"]["deadline"] is not None


def test_an_open_roll_closes_by_itself(server):
    table, [ada] = seated_table(
        server.url, ["nun"], turn_seconds=600, options={"decision_seconds": 1}, seed="open"
    )
    view = ada.send(table, "rnr.roll", attempt="Run")["view"]
    assert moves(view)[0]["type"] == "rnr.accept"
    [fired] = eventually(lambda: timeouts(server, table))
    assert fired >= moment(view["deadline"]) - 0.0005
    assert moves(ada.view(table))[0]["type"] == "rnr.roll"


def test_bots_play_a_table_to_its_end(server):
    host = Client.register(server.url)
    table = host.create()
    for _ in range(3):
        host.send(table, "table.add_bot", role="nun")
    host.send(table, "table.start")
    eventually(lambda: host.view(table)["status"] == "finished")


@pytest.mark.long
def test_a_deadline_fires_once_with_two_workers_and_redis_flushed_or_killed(deploy):
    nodes = deploy(workers=2)
    settings = {"turn_seconds": 600, "options": {"decision_seconds": 1}, "seed": "open"}
    for disturb in (
        redis.from_url(nodes.redis_url).flushall,
        lambda: (nodes.redis.kill(), nodes.redis.start()),
    ):
        games = [seated_table(nodes.url, ["nun"], **settings) for _ in range(4)]
        for table, [ada] in games:
            ada.send(table, "rnr.roll", attempt="Run")
        for _ in range(3):
            time.sleep(0.4)
            disturb()
        for table, _ in games:
            assert len(eventually(lambda table=table: timeouts(nodes, table))) == 1


def test_a_late_command_meets_the_timeout_first_and_lobbies_expire(deploy):
    nodes = deploy(workers=0, env={"VESPERS_LOBBY_SECONDS": "3"})
    host = Client.register(nodes.url)
    lobby = host.create()
    table, [ada, _] = seated_table(nodes.url, turn_seconds=1)
    eventually(lambda: time.time() > moment(table["deadline"]))
    problem(ada.attempt(table, moves(table)[0]), 409, "stale-ask")
    assert len(timeouts(nodes, table)) == 1
    nodes.add_worker()
    eventually(lambda: "table.abandoned" in stored_types(nodes, lobby))
    assert moment(host.events(lobby)[-1]["at"]) >= moment(lobby["expires_at"])
    assert ok(host.get("/v1/tables", mine=True))["items"][0]["status"] == "abandoned"


@pytest.mark.long
def test_a_deadline_that_passes_while_no_api_is_up_is_extended(deploy):
    nodes = deploy()
    table, [ada, _] = seated_table(nodes.url, turn_seconds=5)
    nodes.apis[0].kill()
    eventually(lambda: time.time() > moment(table["deadline"]) + 0.5)
    assert timeouts(nodes, table) == []
    nodes.apis[0].start()
    eventually(lambda: "table.extended" in stored_types(nodes, table))
    extended = ada.events(table)[table["cursor"]]
    assert extended["type"] == "table.extended"
    assert moment(table["deadline"]) + extended["data"]["by_ms"] / 1000 > moment(extended["at"]) + 3
    ada.send(table, moves(table)[0])
