import pytest

from tests.support.client import Client, moves, ok, seated_table


def next_view(stream):
    return next(data for _, data in stream if "actions" in data)


def test_a_stream_carries_the_view_after_its_events_and_none_for_a_hidden_event(server):
    table, [ada, _, cleo] = seated_table(server.url, ["nun"] * 3)
    with cleo.stream(f"/v1/tables/{table['id']}/stream", after=table["cursor"], view="always") as stream:
        assert next(stream) == (str(table["cursor"]), cleo.view(table))
        ada.send(table, "table.say", text="Psst", to=2)
        ada.send(table, "table.say", text="Aloud")
        assert next(stream)[1]["data"]["text"] == "Aloud"
        assert next(stream) == (str(table["cursor"] + 1), cleo.view(table))
        ada.send(table, "table.abandon")
        assert list(stream)[-1][1] == cleo.view(table)


def test_views_are_named_so_that_older_listeners_skip_them_and_come_only_on_request(server):
    table, [ada, _] = seated_table(server.url)
    path = f"/v1/tables/{table['id']}/stream"
    assert ada.get(path, view="always", close_after=0).text.count("\n\nevent: view\n") == 1
    assert "event: " not in ada.get(path, close_after=0).text


def test_turn_sends_views_only_while_she_is_awaited_and_at_the_end(server):
    table, [ada, bea] = seated_table(server.url, seed="turns")
    view, path = table, f"/v1/tables/{table['id']}/stream"
    while view["seats"][0]["awaited"]:
        view = ada.send(table, moves(view)[0])["view"]
    with ada.stream(path, view="turn") as hers, bea.stream(path, view="turn") as awaited:
        assert next_view(awaited) == bea.view(table)
        bea.send(table, "table.say", text="Thinking")
        assert next_view(awaited) == bea.view(table)
        ada.send(table, "table.abandon")
        assert [data["status"] for _, data in hers if "actions" in data] == ["abandoned"]


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("by_ticket", [False, True])
def test_a_streamed_view_gives_no_more_than_its_token_would(server, read_only, by_ticket):
    table, [ada, _] = seated_table(server.url)
    holder = Client(server.url, ok(ada.post("/v1/tokens", {"read_only": read_only}))["token"])
    reader, query = holder, {}
    if by_ticket:
        reader, query = Client(server.url), {"ticket": ok(holder.post("/v1/tickets"))["ticket"]}
    with reader.stream(f"/v1/tables/{table['id']}/stream", view="always", **query) as stream:
        first = next_view(stream)
        # This one is shared with the reply to her own command, which has everything.
        whole = ada.send(table, "table.say", text="Hi")["view"]
        views = [first, next_view(stream)]
    assert whole["invite"] and whole["actions"]
    for view in views:
        assert view["actions"] == ([] if read_only else whole["actions"])
        assert view["invite"] == (None if read_only or by_ticket else whole["invite"])
