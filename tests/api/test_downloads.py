"""Records, transcripts and exports that are large, or that nobody reads."""

import asyncio
import json
from types import SimpleNamespace
from unittest.mock import AsyncMock

import psutil
import pytest

from api.http.downloads import Download
from api.http.under_way import UnderWay
from tests.support import greedy
from tests.support.accounts import done, mint
from tests.support.campaigns import Member
from tests.support.client import Client, ok, play_out, seated_table
from tests.support.greedy import connect, head_of, read_to_end
from tests.support.in_process import within
from tests.support.records import checked, not_passed

MESSAGES = 450


@pytest.mark.long
def test_unread_downloads_take_little_memory_and_are_whole_when_read_at_last(deploy):
    nodes = deploy(workers=0)
    api = psutil.Process(nodes.apis[0].pid)
    with greedy.unread_downloads(nodes.url, 1, 1):
        pass
    calm = api.memory_info().rss
    with greedy.unread_downloads(nodes.url, 8, MESSAGES) as unread:
        starts = [connection.recv(12) for connection in unread]
        assert api.memory_info().rss - calm < 80e6  # The downloads are 170 MB together.
        head, _, record = read_to_end(unread[-1]).partition(b"\r\n\r\n")
    assert starts == [b"HTTP/1.1 200"] * 8
    assert b"content-length: %d\r\n" % len(record) in head
    assert len(record) > 48_000 * MESSAGES
    assert not_passed(checked(record)) == {}


@pytest.mark.long
def test_long_messages_come_in_whole_pages_and_small_batches(server):
    owner = Member.found(server.url)
    table = owner.lay()
    owner.seat(table)
    for _ in range(30):
        owner.send(table, "table.say", text=greedy.LONG_MESSAGE)
    path, count = f"/v1/tables/{table['id']}", owner.view(table)["cursor"]
    whole = ok(owner.get(f"{path}/events"))["events"]
    assert [event["n"] for event in whole] == list(range(1, count + 1))
    assert ok(owner.get(f"{path}/events", after=2, limit=20))["events"] == whole[2:22]
    assert ok(owner.get(f"{path}/receipt"))["public_n"] == count
    for stream_path in (f"{path}/stream", "/v1/stream", f"{owner.path}/stream"):
        with owner.stream(stream_path, close_after=0) as stream:
            assert [event["n"] for _, event in stream if event["table"]] == list(range(1, count + 1))

    async def batch(app):
        return await app.tables.next_few(await app.tables.fresh(table["id"]), 0, 0, 100)

    assert len(within(server, batch)) < 15


@pytest.mark.long
def test_a_download_ends_with_its_token_and_the_others_are_whole(server):
    ada, table = greedy.wordy_table(server.url, MESSAGES)
    ada.send(table, "table.abandon")
    path, overlay, logged = f"/v1/tables/{table['id']}", mint(ada), server.apis[0].log.stat().st_size
    with connect(server.url, head_of("GET", f"{path}/record", overlay.token)) as unread:
        assert unread.recv(12) == b"HTTP/1.1 200"
        done(overlay.request("DELETE", "/v1/me/token"))
        assert b'"signature"' not in read_to_end(unread)
    assert ada.get(f"{path}/transcript").text.count(greedy.LONG_MESSAGE) == MESSAGES
    assert ok(ada.get("/v1/me/export"))["tables"] == [{"view": ada.view(table), "events": ada.events(table)}]
    assert b'"level":"error"' not in server.apis[0].log.read_bytes()[logged:]


def test_a_downloads_head_gives_its_length_and_its_fields_keep_their_order(server):
    table, [ada, bea] = seated_table(server.url)
    play_out(table, [ada, bea])
    path = f"/v1/tables/{table['id']}/record"
    record = ada.get(path).content
    assert ada.request("HEAD", path).headers["content-length"] == str(len(record))
    fields = list(json.loads(record))
    assert (fields[0], fields[-3:]) == ("format", ["commands", "events", "signature"])


def test_an_export_holds_her_own_feed_of_each_campaign_and_table(server):
    owner = Member.found(server.url)
    ada, tables = owner.invite(), [owner.lay(), owner.lay()]
    for table in tables:
        ada.seat(table)
    second = ok(ada.post("/v1/campaigns", {"name": "Advent"}))
    owner.do("say", text="For the game masters", hidden=True)
    ada.do("say", text="Aloud")
    export = ok(ada.get("/v1/me/export"))
    assert [campaign["id"] for campaign in export["campaigns"]] == [second["id"], ada.campaign]
    assert export["maps"] == []
    assert export["campaigns"][1]["events"] == ada.feed(play=False)
    assert [table["events"] for table in export["tables"]] == [ada.events(table) for table in tables]


def test_a_player_with_many_tokens_has_one_download_written_at_a_time(server):
    ada, writing, at_once = Client.register(server.url), [], []
    tokens = [mint(ada).token for _ in range(3)]

    async def pieces():
        writing.append(None)
        await asyncio.sleep(0.02)
        at_once.append(len(writing))
        yield b"{}"
        writing.pop()

    async def receive():
        return {"type": "http.disconnect"}

    async def download(app, token):
        grant = await app.players.grant(token)
        scope = {"transport": SimpleNamespace(is_closing=lambda: False), "under_way": UnderWay()}
        request = SimpleNamespace(services=app, grant=grant, who=grant.holder, method="GET", scope=scope)
        await Download(request, pieces(), "application/json")(scope, receive, AsyncMock())

    async def use(app):
        await asyncio.gather(*[download(app, token) for token in tokens])

    within(server, use)
    assert at_once == [1, 1, 1]
