"""A server that holds tables of a game which is no longer installed fails for those tables only."""

import pytest

from tests.support.campaigns import Member
from tests.support.client import moves, ok, problem
from tests.support.packages import liars_dice
from tests.support.receiver import ALLOW_LOOPBACK, Receiver
from tests.support.servers import eventually


@pytest.mark.long
def test_only_its_tables_fail_and_they_come_back_with_it(deploy, tmp_path):
    installed = {"PYTHONPATH": liars_dice(tmp_path)["PYTHONPATH"]}
    server = deploy(apis=0, workers=0, env=ALLOW_LOOPBACK)
    with_it, without = server.add_api(installed), server.add_api()
    ada = Member.found(with_it.url)
    bea = ada.invite("Bea")
    dice, nuns = ada.lay("liars-dice"), ada.lay()
    ada.send(dice, "table.add_bot", role="player")
    for player in (ada, bea):
        player.seat(dice, "player")
        player.seat(nuns)
    with Receiver() as receiver:
        receiver.subscribe(ada, dice)
        kept = receiver.subscribe(ada, nuns)
        ada.send(dice, "table.start")
        before, worker = ada.view(dice), server.add_worker()
        ada, bea = ada.at(without.url), bea.at(without.url)

        for reply in (ada.get(f"/v1/tables/{dice['id']}"), ada.attempt(dice, "table.pause")):
            assert "liars-dice is not installed" in problem(reply, 409, "game-not-installed")
        problem(ada.try_to("remove_member", player=bea.id), 409, "game-not-installed")
        eventually(lambda: "liars-dice is not installed" in server.logs())

        with ada.stream("/v1/stream") as frames:
            ada.send(nuns, "table.start")
            assert next(frames)[1]["table"] == nuns["id"]
        assert {table["id"] for table in ok(ada.get("/v1/tables"))["items"]} == {dice["id"], nuns["id"]}
        assert {event["table"] for event in ada.page()["events"]} == {None, nuns["id"]}
        assert [table["view"]["id"] for table in ok(ada.get("/v1/me/export"))["tables"]] == [nuns["id"]]
        assert [hook["id"] for hook in ok(ada.get("/v1/webhooks"))["items"]] == [kept["id"]]
        assert bea.post("/v1/me/deletion", {}).is_success
        assert server.run("rebuild").stdout.splitlines() == [
            "Rebuilt 1 table and 1 campaign.",
            "Passed over 1 table of liars-dice, which is not installed.",
        ]
        assert "Traceback" not in server.logs()

        worker.stop()
        ada = ada.at(with_it.url)
        assert ada.view(dice)["state"] == before["state"]
        server.sql("UPDATE streams SET leased_until = NULL")  # As a minute later.
        server.add_worker(installed)
        ada.send(dice, eventually(lambda: moves(ada.view(dice)))[0])
        eventually(lambda: any(event["type"].startswith("liars.") for event in receiver.events))
