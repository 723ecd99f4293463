"""Too many requests, and a reader who stops reading."""

import asyncio
import socket
from contextlib import nullcontext
from types import SimpleNamespace

import psutil
import pytest

from api.http.streaming import EventStream
from api.http.under_way import MAX_UNDER_WAY
from infra.postgres.database import connect
from services.streams.following import Follower, Frame
from services.streams.wakeups import Wakeups
from tests.support.client import seated_table


@pytest.mark.long
def test_past_its_limit_a_node_answers_503_at_once_and_then_recovers(deploy):
    nodes = deploy(workers=0)
    table, [ada, _] = seated_table(nodes.url)
    body = '{"type": "table.say", "text": "Hi"}'
    head = (
        f"POST /v1/tables/{table['id']}/commands HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
    )
    request = f"{head}\r\nAuthorization: Bearer {ada.token}\r\n\r\n{body}".encode()

    async def status():
        reader, writer = await asyncio.open_connection("127.0.0.1", nodes.apis[0].address.port)
        writer.write(request)
        line = await reader.readline()
        writer.close()
        return int(line.split()[1])

    async def flood():
        async with connect(nodes.database_url) as database, database.transaction() as holder:
            await holder.execute("SELECT FROM streams FOR UPDATE")  # Nothing can be stored meanwhile.
            requests = [asyncio.create_task(status()) for _ in range(MAX_UNDER_WAY + 20)]
            first, _ = await asyncio.wait(requests, return_when=asyncio.FIRST_COMPLETED)
        return {task.result() for task in first}, await asyncio.gather(*requests)

    own = psutil.Process()
    own.rlimit(psutil.RLIMIT_NOFILE, [own.rlimit(psutil.RLIMIT_NOFILE)[1]] * 2)
    first, statuses = asyncio.run(flood())
    assert first == {503}
    assert set(statuses) == {200, 503}
    assert ada.view(table)["cursor"] == table["cursor"] + statuses.count(200)


def test_a_reader_who_stops_reading_holds_up_nobody(server):
    table, [ada, bea] = seated_table(server.url)
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", server.apis[0].address.port))
        head = f"GET /v1/tables/{table['id']}/stream HTTP/1.1\r\nHost: localhost"
        stalled.sendall(f"{head}\r\nAuthorization: Bearer {bea.token}\r\n\r\n".encode())
        with bea.stream(f"/v1/tables/{table['id']}/stream", after=table["cursor"]) as reading:
            for _ in range(200):
                ada.send(table, "table.say", text="🕯" * 4000)
                assert next(reading)[1]["type"] == "table.said"


def test_a_stream_that_sits_out_a_whole_heartbeat_is_dropped_without_reading_ahead():
    class Stuck:
        sent = 0

        async def send(self, message):
            self.sent += 1
            if self.sent > 2:
                await asyncio.Future()

    taken = []

    async def endless():
        while True:
            taken.append(Frame("1", {}))
            yield taken[-1:]

    async def batches(follower):
        return endless()

    async def scenario():
        wakeups = Wakeups(None, None, None)
        with wakeups.listening("tbl_x") as listener:
            stream = EventStream(nullcontext(Follower(None, None, listener)), batches)
            scope = {"method": "GET", "transport": SimpleNamespace(is_closing=lambda: False)}
            sending = asyncio.create_task(stream(scope, None, Stuck().send))
            await asyncio.sleep(0)
            await wakeups.heartbeat()
            await asyncio.sleep(0.01)
            assert not sending.done()
            await wakeups.heartbeat()
            await asyncio.wait_for(sending, 30)

    asyncio.run(scenario())
    assert len(taken) == 1
