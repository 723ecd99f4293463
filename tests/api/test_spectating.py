from tests.support.client import Client, moves, ok, problem, seated_table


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
