"""Tables that 0.1.0 stored have no record of their moves' causes, and gain undo from their next move on."""

import gzip
import json
from pathlib import Path

import pytest

from tests.support.client import Client, ok, play_out, problem
from tests.support.records import checked, not_passed

HERE = Path(__file__).parent


@pytest.mark.long
def test_a_hunt_takes_back_its_new_moves_but_not_its_old_ones(deploy):
    unfinished = json.loads(gzip.decompress((HERE / "0.1.0.json.gz").read_bytes()))["unfinished"]
    server = deploy(apis=0, workers=0, migrated=False)
    assert server.run("restore", HERE / "0.1.0.zip").returncode == 0
    url = server.add_api().url
    seated = [({"id": id}, [Client(url, token) for token in tokens]) for id, tokens in unfinished]
    table, players = next(one for one in seated if one[1][0].view(one[0])["game"] == "cain")
    admin = players[0]
    before = admin.view(table)["state"]
    problem(admin.attempt(table, "table.undo"), 409, "nothing-to-undo")
    admin.send(table, "cain.slash", tag="pressure", count=6)
    admin.send(table, "cain.fate", secret=True)
    admin.send(table, "table.undo")
    assert admin.send(table, "table.undo")["view"]["state"] == before
    problem(admin.attempt(table, "table.undo"), 409, "nothing-to-undo")
    play_out(table, players)
    admin.send(table, "table.open_secrets")
    record = admin.get(f"/v1/tables/{table['id']}/record")
    assert ok(record)["rules_version"] == 1
    assert not_passed(checked(record.content)) == {}
