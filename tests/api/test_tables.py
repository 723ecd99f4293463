import hashlib

from tests.support.client import Client, moves, ok, play_out, problem, seated_table


def test_three_players_finish_a_game_by_sending_only_offered_commands(server):
    table, players = seated_table(server.url, ["nun"] * 3)
    end = play_out(table, players)
    assert end["outcome"]["text"]
    assert {nun["fate"] for nun in end["state"]["nuns"]} <= {"escaped", "caught", "damned"}
    assert hashlib.sha256(bytes.fromhex(end["seed"])).hexdigest() == table["commitment"]
    for player in players:
        assert [event["n"] for event in player.events(table)] == list(range(1, end["cursor"] + 1))


def test_the_seed_stays_on_the_server_until_the_end(server):
    table, [host] = seated_table(server.url, ["nun"])
    host.send(table, moves(table)[0])
    before = str([host.view(table), host.events(table)])
    seed = host.send(table, "table.abandon")["view"]["seed"]
    assert len(seed) == 64
    assert seed not in before


def test_a_practice_table_gives_the_same_game_again(server):
    def story():
        table, players = seated_table(server.url, seed="vespers")
        assert table["seeded"]
        play_out(table, players)
        return table["commitment"], [(event["text"], event["rolls"]) for event in players[0].events(table)]

    assert story() == story()


def test_tokens_are_stored_hashed(server):
    player = Client.register(server.url)
    row = server.sql(f"SELECT tokens::text FROM tokens WHERE player = '{player.id}'")
    assert hashlib.sha256(player.token.encode()).hexdigest() in row
    assert player.token not in row


def test_events_hold_no_account_name(server):
    host = Client.register(server.url, "Hildegard von Account")
    table = host.create()
    view = host.sit(table)
    assert view["seats"][0]["player"] == {"id": host.id, "name": "Hildegard von Account"}
    assert "Hildegard von" not in server.sql(
        f"SELECT events::text FROM events WHERE stream = '{table['id']}'"
    )


def test_a_private_table_looks_to_a_stranger_like_none_at_all(server):
    table, _ = seated_table(server.url, start=False)
    stranger = Client.register(server.url)
    for table_id in (table["id"], "tbl_00000000000000000000", "nonsense"):
        path = f"/v1/tables/{table_id}"
        replies = [
            stranger.get(path),
            stranger.get(path, invite="wrong"),
            Client(server.url).get(path),
            stranger.get(f"{path}/events"),
            stranger.get(f"{path}/events", wait=5),
            stranger.get(f"{path}/stream"),
            stranger.post(f"{path}/seats", {"role": "nun"}),
            stranger.post(f"{path}/commands", {"type": "table.start"}),
        ]
        assert len({problem(reply, 404, "no-such-table") for reply in replies}) == 1


def test_the_invite_shows_a_private_table_until_it_is_replaced(server):
    table, [host] = seated_table(server.url, ["nun"], start=False)
    guest = Client.register(server.url)
    preview = ok(guest.get(f"/v1/tables/{table['id']}", invite=table["invite"]))
    assert (preview["you"], preview["invite"], preview["actions"]) == (None, None, [])
    renewed = host.send(table, "table.new_invite")["view"]
    problem(guest.post(f"/v1/tables/{table['id']}/seats", {"role": "nun", "invite": table["invite"]}), 404)
    assert guest.sit(renewed)["you"] == {"seat": 2, "role": "nun"}


def test_a_spectator_watches_but_cannot_play(server):
    table, _ = seated_table(server.url)
    spectator = Client.register(server.url)
    view = spectator.sit(table, "spectator")
    assert (view["you"], view["feed"], moves(view)) == (None, "spectator", [])
    problem(spectator.attempt(table, moves(table)[0]), 403, "not-seated")
    problem(spectator.attempt(table, "table.abandon"), 403)


def test_a_whisper_leaves_no_trace_for_others(server):
    table, [ada, bea, cleo] = seated_table(server.url, ["nun"] * 3, visibility="public")
    path = f"/v1/tables/{table['id']}"

    def seen_by(client):
        view = client.get(path)
        return view.content, view.headers["etag"], client.events(table)

    outsiders = [cleo, Client(server.url)]
    before = [seen_by(client) for client in outsiders]
    [whisper] = ada.send(table, "table.say", text="The key is under the font", to=2)["events"]
    assert [seen_by(client) for client in outsiders] == before
    assert whisper["public_n"] is None
    assert bea.events(table)[-1] == whisper
    [said] = ada.send(table, "table.say", text="Onward")["events"]
    assert (said["n"], said["public_n"]) == (whisper["n"] + 1, whisper["n"])
    assert cleo.events(table)[-1]["n"] == whisper["n"]


def test_an_unchanged_view_is_not_sent_again(server):
    table, [ada, _] = seated_table(server.url)
    path = f"/v1/tables/{table['id']}"
    etag = ada.get(path).headers["etag"]
    assert ada.get(path, {"If-None-Match": etag}).status_code == 304
    assert ada.get(path, {"If-None-Match": f'"other", W/{etag}'}).status_code == 304
    ada.send(table, "table.say", text="Hello")
    assert ada.get(path, {"If-None-Match": etag}).status_code == 200


def test_a_late_click_does_not_land_on_the_next_decision(server):
    table, [ada] = seated_table(server.url, ["nun"], seed="late")
    roll = moves(table)[0]
    view = ada.send(table, roll)["view"]
    while moves(view)[0]["type"] != "rnr.roll":
        view = ada.send(table, moves(view)[0])["view"]
    problem(ada.attempt(table, roll), 409, "stale-ask")
    assert ada.view(table) == view


def test_a_passed_seat_takes_its_secrets_along_and_shuts_out_its_holder(server):
    table, [ada, bea] = seated_table(server.url)
    ada.send(table, "table.say", text="Only for seat 2", to=2)
    bea.send(table, "table.say", text="Noted", key="before")
    heir = Client.register(server.url, "Heir")
    problem(heir.post(f"/v1/tables/{table['id']}/seats", {"role": "nun", "invite": table["invite"]}), 409)
    with bea.stream(f"/v1/tables/{table['id']}/stream", after=bea.view(table)["cursor"]) as stream:
        bea.send(table, "table.pass_seat", to=heir.id)
        assert next(stream)[1]["type"] == "table.consented"
        assert ok(heir.post(f"/v1/tables/{table['id']}/seats", {"role": "nun"}))["feed"] == "seat-2"
        ada.send(table, "table.say", text="For the heir", to=2)
        assert list(stream) == []
    problem(bea.get(f"/v1/tables/{table['id']}"), 404)
    problem(bea.attempt(table, "table.say", text="Noted", key="before"), 404)
    said = [event["data"]["text"] for event in heir.events(table) if event["type"] == "table.said"]
    assert said == ["Only for seat 2", "Noted", "For the heir"]


def test_whoever_leaves_can_repeat_that_request_and_come_back(server):
    table, [_, bea] = seated_table(server.url)
    left = bea.send(table, "table.leave", key="bye")
    assert left["view"]["seats"][1]["bot"]
    assert bea.send(table, "table.leave", key="bye") == left
    problem(bea.get(f"/v1/tables/{table['id']}"), 404)
    assert ok(bea.post(f"/v1/tables/{table['id']}/seats", {"role": "nun"}))["you"]["seat"] == 2


def test_lists_page_and_filter(server):
    host, guest = Client.register(server.url), Client.register(server.url)
    tables = [host.create(name=f"Table {i}", visibility="public" if i % 2 else "private") for i in range(5)]
    host.sit(tables[0])
    host.send(tables[0], "table.start")

    def names(client, **filters):
        found, cursor = [], {}
        while True:
            page = ok(client.get("/v1/tables", limit=2, **filters, **cursor))
            found += [item["name"] for item in page["items"] if item["host"] == host.id]
            if page["next"] is None:
                return found
            cursor = {"cursor": page["next"]}

    assert names(host, mine=True) == [f"Table {i}" for i in (4, 3, 2, 1, 0)]
    assert names(guest, status="lobby") == names(Client(server.url), status="lobby") == ["Table 3", "Table 1"]
    assert names(host, my_turn=True) == names(host, mine=True, status="playing") == ["Table 0"]
    assert names(host, game="chess") == names(guest, mine=True) == []
    host.send(tables[0], "table.pause")
    assert names(host, my_turn=True) == []


def test_games_describe_their_roles_and_options(server):
    games = {game["id"]: game for game in ok(Client(server.url).get("/v1/games"))["items"]}
    assert games["run-nun-run"]["roles"] == [{"id": "nun", "min": 1, "max": 8, "has_bot": True}]
    assert games["run-nun-run"]["options"]["additionalProperties"] is False


def test_a_seat_is_offered_only_to_a_player_who_exists(server):
    table, [ada, _] = seated_table(server.url)
    for mistake in ("Player 2", "", table["id"], "ply_" + "0" * 20):
        assert "id" in problem(ada.attempt(table, "table.pass_seat", to=mistake), 409, "no-such-player")
    assert ada.view(table)["cursor"] == table["cursor"]


def test_a_list_can_leave_out_the_tables_that_have_ended(server):
    ada = Client.register(server.url)
    waiting, called_off = ada.create(visibility="public"), ada.create(visibility="public")
    ada.send(called_off, "table.abandon")
    for ended, table in {False: waiting, True: called_off}.items():
        assert [row["id"] for row in ok(ada.get("/v1/tables", mine=True, ended=ended))["items"]] == [
            table["id"]
        ]
        assert ok(Client(server.url).get("/v1/tables", ended=ended, limit=1))["items"][0]["id"] == table["id"]
