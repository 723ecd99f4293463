import json
import re

from api.application import document_bytes
from domain.games.cain.terms import SHOWN_NOTES
from tests.support.client import Client, moves, ok, problem, seated_table
from tests.support.servers import ROOT


def test_with_spectate_a_seated_player_reads_exactly_what_a_stranger_does(server):
    roles = ["novice", "novice", "guard"]
    table, (novice, _, guard) = seated_table(server.url, roles, "nuns-on-the-run", visibility="public")
    guard.send(table, "table.say", text="a whisper", to=1)
    novice.send(table, moves(novice.view(table))[-1])
    path = f"/v1/tables/{table['id']}"
    reads = {path: {}, f"{path}/events": {"wait": 5}, f"{path}/stream": {"view": "always", "close_after": 0}}
    for place, query in reads.items():
        spectated = novice.get(place, spectate="true", **query)
        strangers = Client(server.url).get(place, **query)
        assert (spectated.text, spectated.headers.get("etag")) == (
            strangers.text,
            strangers.headers.get("etag"),
        )
        assert spectated.status_code == 200 and spectated.text != novice.get(place, **query).text


def test_spectate_opens_a_private_table_only_to_those_who_may_see_it(server):
    table, (ada, _) = seated_table(server.url)
    path = f"/v1/tables/{table['id']}"
    assert ok(ada.get(path, spectate="true"))["you"] is None
    problem(Client.register(server.url).get(path, spectate="true"), 404, "no-such-table")


def test_every_read_that_tells_a_seat_more_takes_spectate_and_a_shared_screen_sends_it(server):
    table, (admin, _) = seated_table(server.url, ["admin", "executioner"], "cain", visibility="public")
    for _ in range(SHOWN_NOTES + 1):  # The oldest leaves her view for her papers.
        admin.send(table, "cain.note", text="The caretaker is lying")
    client = (ROOT / "api/web/lib/api.js").read_text()
    sends_spectate = re.compile(re.search(r"const HAS_SECRETS = /(.+)/;", client)[1]).match
    telling = []
    for path, operations in json.loads(document_bytes())["paths"].items():
        if "get" in operations and path.startswith("/v1/tables/{id}") and path.count("{") == 1:
            takes = any(one["name"] == "spectate" for one in operations["get"]["parameters"])
            assert takes == bool(sends_spectate(path)), path
            place, query = path.format(**table), {"close_after": 0} if path.endswith("/stream") else {}
            # Only the replay page reads these, and /embed never opens it.
            replayed = "/replay" in path or path.endswith("/transcript")
            if not replayed and "caretaker" in admin.get(place, **query).text:
                telling.append(path)
                spectated = admin.get(place, spectate="true", **query)
                assert spectated.status_code == 200 and "caretaker" not in spectated.text, path
    assert "/v1/tables/{id}/papers" in telling
