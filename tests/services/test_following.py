"""Streams that start more than a page behind."""

from itertools import islice

from services.streams.following import STREAM_PAGE
from tests.support.client import ok, seated_table


def test_a_backlog_of_several_pages_arrives_whole_and_resumes_anywhere(server):
    long, [ada, _] = seated_table(server.url)
    short = ada.create()
    for number in range(STREAM_PAGE + 10):
        ada.send(long, "table.say", text=str(number))
    feeds = {table["id"]: ada.events(table) for table in (long, short)}

    with ada.stream(f"/v1/tables/{long['id']}/stream") as stream:
        assert [event for _, event in islice(stream, len(feeds[long["id"]]))] == feeds[long["id"]]

    with ada.stream("/v1/stream") as stream:
        frames = list(islice(stream, sum(map(len, feeds.values()))))
    for table, feed in feeds.items():
        assert [event for _, event in frames if event["table"] == table] == feed

    with ada.stream("/v1/stream", last_id=frames[4][0]) as stream:
        resumed = [event for _, event in islice(stream, len(frames) - 5)]
        assert sorted(map(str, resumed)) == sorted(str(event) for _, event in frames[5:])
        ada.send(long, "table.say", text="Live")
        assert next(stream)[1]["text"].endswith("Live")


def test_a_stream_opened_later_does_not_get_the_view_from_her_last_reply(server):
    """Its names could be stale, and its speed would tell her that nothing secret has happened since."""
    table, [ada, bea] = seated_table(server.url)
    ada.send(table, "table.say", text="Hello")
    ok(bea.request("POST", "/v1/me/name", json={"name": "Beatrix"}))
    with ada.stream(f"/v1/tables/{table['id']}/stream", view="always") as stream:
        view = next(data for _, data in stream if "seats" in data)
    assert view["seats"] == ada.view(table)["seats"]
    assert "Beatrix" in str(view["seats"])
