"""A channel that is added after an upgrade covers the games that were under way before it."""

import gzip
import json

import pytest

from tests.releases.test_released_data import HERE, RELEASES
from tests.support.client import Client, ok
from tests.support.inboxes import Program, settle
from tests.support.receiver import ALLOW_LOOPBACK


def has_a_question(view):
    seat = view["you"]["seat"]
    if view["game"] == "cain":
        return any(wait["seat"] == seat for wait in view["state"]["waiting"])
    return any(one["awaited"] and one["seat"] == seat for one in view["seats"])


@pytest.mark.long
@pytest.mark.parametrize("release", RELEASES)
def test_just_those_with_a_question_are_told(deploy, release):
    expected = json.loads(gzip.decompress((HERE / f"{release}.json.gz").read_bytes()))
    server = deploy(apis=0, workers=0, migrated=False, env=ALLOW_LOOPBACK)
    assert server.run("restore", HERE / f"{release}.zip").returncode == 0
    url, told, asked = server.add_api().url, set(), set()
    server.add_worker()
    for table_id, tokens in expected["unfinished"]:
        for token in tokens:
            player = Client(url, token)
            player.id = ok(player.get("/v1/me"))["id"]
            with Program() as inbox:
                inbox.add(player)
                settle(server, player)
                told |= {(player.id, one["table"]) for notice in inbox.notices for one in notice["tables"]}
                player.request("DELETE", inbox.route)
            if has_a_question(player.view({"id": table_id})):
                asked.add((player.id, table_id))
    assert asked and told == asked
