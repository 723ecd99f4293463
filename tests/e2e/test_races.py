"""Two API processes, and clients who all act at the same moment."""

from tests.support.client import Client, at_once, moves, ok, problem, seated_table


def test_twenty_clients_racing_for_the_last_seat_seat_exactly_one(two_apis):
    table, [host, *_] = seated_table(two_apis.url, ["nun"] * 7, start=False, visibility="public")
    racers = [Client.register(two_apis.apis[i % 2].url) for i in range(20)]
    replies = at_once(lambda racer: racer.post(f"/v1/tables/{table['id']}/seats", {"role": "nun"}), racers)
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 19
    assert len(host.view(table)["seats"]) == 8


def test_eight_simultaneous_repeats_of_a_keyed_roll_roll_once(two_apis):
    table, [ada, _] = seated_table(two_apis.url)
    copies = [ada.at(two_apis.apis[i % 2].url) for i in range(8)]
    replies = at_once(lambda copy: copy.send(table, "rnr.roll", attempt="Run", key="once"), copies)
    assert all(reply["events"] == replies[0]["events"] for reply in replies)
    assert [event["type"] for event in ada.events(table)].count("rnr.rolled") == 1


def test_a_repeat_is_not_carried_out_even_when_the_rules_would_allow_it(two_apis):
    table, [ada, bea] = seated_table(two_apis.url)
    first = ada.send(table, "table.say", text="Once", key="k")
    assert ada.send(table, {"text": "Once", "type": "table.say", "to": None}, key="k") == first
    problem(ada.attempt(table, "table.say", text="Twice", key="k"), 422, "key-reused")
    assert bea.send(table, "table.say", text="Once", key="k")["events"][0]["n"] == first["view"]["cursor"] + 1


def test_repeats_of_a_creation_make_one_table_and_one_seat(two_apis):
    ada = Client.register(two_apis.url)
    copies = [ada.at(two_apis.apis[i % 2].url) for i in range(8)]
    tables = at_once(lambda copy: ok(copy.post("/v1/tables", {"game": "run-nun-run"}, key="t")), copies)
    assert [item["id"] for item in ok(ada.get("/v1/tables", mine=True))["items"]] == [tables[0]["id"]]
    assert all(table == tables[0] for table in tables)
    seats = at_once(
        lambda copy: ok(copy.post(f"/v1/tables/{tables[0]['id']}/seats", {"role": "nun"}, key="s")), copies
    )
    assert all(seat == seats[0] for seat in seats)
    problem(ada.post("/v1/tables", {"game": "run-nun-run", "seed": "other"}, key="t"), 422)


def test_simultaneous_players_do_not_conflict(two_apis):
    table, players = seated_table(two_apis.url, ["nun"] * 8)
    spread = [player.at(two_apis.apis[i % 2].url) for i, player in enumerate(players)]
    commands = {player: moves(player.view(table))[0] for player in spread}
    at_once(lambda player: player.send(table, commands[player]), spread)
    assert [event["type"] for event in players[0].events(table)].count("rnr.rolled") == 8


def test_a_node_never_answers_from_a_stale_cache(two_apis):
    table, [ada, _] = seated_table(two_apis.url)
    elsewhere = ada.at(two_apis.apis[1].url)
    ada.send(table, "table.pause")
    elsewhere.send(table, "table.resume")
    ada.send(table, moves(table)[0])
    assert elsewhere.view(table) == ada.view(table)


def test_a_stream_hears_of_another_nodes_commands_with_or_without_redis(deploy):
    nodes = deploy(apis=2, workers=0)
    table, [ada, bea] = seated_table(nodes.url)
    with bea.at(nodes.apis[1].url).stream("/v1/stream") as stream:
        texts = (event["text"] for _, event in stream)
        ada.send(table, "table.say", text="With")
        assert any(text.endswith("With") for text in texts)
        nodes.redis.kill()
        ada.send(table, "table.say", text="Without")
        assert next(texts).endswith("Without")
        bea.create(name="Another")
        assert "Another" in next(texts)
