import os
import signal

import pytest

from tests.support.client import moves, play_out, problem, seated_table
from tests.support.servers import eventually


@pytest.mark.long
def test_after_kill_9_of_everything_every_acknowledged_event_is_there_and_the_game_goes_on(deploy):
    nodes = deploy(own_postgres=True)
    table, players = seated_table(nodes.url, ["nun"] * 3)
    rolls = [(player, moves(player.view(table))[0]) for player in players]
    acknowledged = [player.send(table, roll, key="roll")["events"] for player, roll in rolls]
    before = players[0].view(table)
    for process in (*nodes.apis, *nodes.workers, nodes.redis, nodes.databases.postgres):
        process.kill()
    for process in (nodes.databases.postgres, nodes.redis, *nodes.workers, *nodes.apis):
        process.start()
    assert players[0].events(table, after=table["cursor"]) == [
        event for events in acknowledged for event in events
    ]
    assert players[0].view(table) == before
    assert [player.send(table, roll, key="roll")["events"] for player, roll in rolls] == acknowledged
    assert play_out(table, players)["status"] == "finished"


@pytest.mark.long
def test_without_postgres_clients_get_503_and_service_resumes_unaided(deploy):
    nodes = deploy(own_postgres=True, workers=0)
    table, [ada, _] = seated_table(nodes.url)
    nodes.databases.postgres.kill()
    for reply in (
        ada.attempt(table, "table.pause"),
        ada.get(f"/v1/tables/{table['id']}"),
        ada.get("/health"),
    ):
        problem(reply, 503, "unavailable")
        assert reply.headers["retry-after"]
    assert ada.get("/health/live").status_code == 200
    nodes.databases.postgres.start()
    eventually(lambda: ada.get("/health").status_code == 200)
    assert ada.send(table, "table.pause")["view"]["status"] == "paused"


def test_sigterm_closes_open_streams_cleanly(deploy):
    nodes = deploy(workers=0)
    table, [ada, _] = seated_table(nodes.url)
    with ada.stream(f"/v1/tables/{table['id']}/stream", after=table["cursor"]) as stream:
        os.kill(nodes.apis[0].pid, signal.SIGTERM)
        assert list(stream) == []
