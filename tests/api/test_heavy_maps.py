"""Large maps must cost an API process little. Its work is counted in calls, since times vary."""

import asyncio
import json
import os
import sys
import threading
import time
import weakref
from contextlib import contextmanager

import httpx
import pytest

from api.application import Application
from api.games.nuns_on_the_run.drawing.scenery import scenery
from api.http.uploads import LARGE_PER_MINUTE
from domain.games.nuns_on_the_run.maps.board import Board
from infra.settings import Settings
from services.app import open_app
from services.errors import OverLimit
from services.streams.bulk import bulk_of_options
from services.workshop import MOST_TASKS_EACH, Workshop
from tests.support.client import Client, ok, problem
from tests.support.drawn_map import as_map, drawn
from tests.support.floor_plans import manor, picture, vtt
from tests.support.large_map import large_map

GAME = "nuns-on-the-run"


@contextmanager
def map_work():
    """Lists the calls that this process makes, on any thread, into the code that judges or draws a map."""
    calls = []

    def note(frame, event, _):
        where = frame.f_code.co_filename
        if event == "call" and where.endswith(
            ("geometry.py", "faults.py", "scenery.py", "importing.py", "Image.py")
        ):
            calls.append(frame.f_code.co_name)

    sys.setprofile(note)
    threading.setprofile(note)
    try:
        yield calls
    finally:
        sys.setprofile(None)
        threading.setprofile(None)


def in_process(server, test, **settings):
    """Runs `test(app, http)` against an API in this process, as a new player."""
    headers = {"Authorization": f"Bearer {Client.register(server.url).token}"}

    async def run():
        given = Settings(database_url=server.database_url, redis_url=server.redis_url, **settings)
        async with open_app(given) as app:
            transport = httpx.ASGITransport(Application(app))
            async with httpx.AsyncClient(transport=transport, base_url="http://api", headers=headers) as http:
                await test(app, http)

    asyncio.run(run())


def new_table(map):
    return {"game": GAME, "options": {"map": map}}


@pytest.mark.long
def test_no_route_judges_or_draws_a_map_in_the_api_process(server):
    async def test(app, http):
        async def outside(method, path, **body):
            with map_work() as calls:
                reply = await http.request(method, path, **body)
            assert len(calls) <= 3 * 300, f"{path} does more than place the spaces"
            return reply

        faulty = large_map(playable=False)
        problem(await outside("POST", "/v1/tables", json=new_table(faulty)), 409, "bad-map")
        table = ok(await outside("POST", "/v1/tables", json=new_table(large_map())))
        assert not ok(await outside("POST", "/v1/maps/check", json=faulty))["playable"]
        assert ok(await outside("POST", "/v1/maps/import", content=vtt(size=(14, 14))))["spaces"]
        assert ok(await outside("POST", "/v1/maps/open", content=manor(picture())))["map"]["picture"]
        assert not ok(await outside("POST", "/v1/maps/saved", json=faulty))["playable"]
        problem(await outside("POST", "/v1/maps/jobs?task=test", json=faulty), 409, "bad-map")
        for drawing in ("map.svg", "map.svg?bare=true", "map.dd2vtt"):
            assert (await outside("GET", f"/v1/tables/{table['id']}/{drawing}")).status_code == 200

    in_process(server, test)


@pytest.mark.long
def test_a_flood_of_large_tables_is_refused_unread_and_small_ones_are_not(server):
    async def test(app, http):
        broken = json.dumps(new_table(large_map()))[:-1]
        # Twice the limit, as the minute may turn.
        replies = [await http.post("/v1/tables", content=broken) for _ in range(2 * LARGE_PER_MINUTE + 1)]
        assert {reply.status_code for reply in replies} == {400, 429}
        ok(await http.post("/v1/tables", json={"game": GAME}))

    in_process(server, test)


@pytest.mark.long
def test_the_cache_forgets_the_oldest_bulky_tables_and_counts_a_shared_map_once(server):
    async def test(app, http):
        names = ["Old", "Twin", "Twin", "New"]
        small = ok(await http.post("/v1/tables", json={"game": "run-nun-run"}))["id"]
        ids = [ok(await http.post("/v1/tables", json=new_table(large_map(name))))["id"] for name in names]
        await bulk_of_options(app.tables, 2 * len(json.dumps(large_map())) + 9000).shed()
        assert [app.tables.cached(id) is not None for id in (small, *ids)] == [True, False, True, True, True]
        assert ok(await http.get(f"/v1/tables/{ids[0]}/map"))["name"] == "Old"

    in_process(server, test)


@pytest.mark.long
def test_a_player_who_fills_her_share_of_the_workshop_keeps_nobody_waiting():
    async def test():
        workshop = Workshop(Settings(database_url="", redis_url=""))
        flood = [asyncio.create_task(workshop.run("Eve", time.sleep, 600)) for _ in range(MOST_TASKS_EACH)]
        await asyncio.sleep(0)
        with pytest.raises(OverLimit):
            await workshop.run("Eve", os.getpid)
        assert await workshop.run("Ada", os.getpid) != os.getpid()
        assert await workshop.run("Ada", os.nice, 0) >= 5
        assert not any(task.done() for task in flood)
        for task in flood:
            task.cancel()
        await asyncio.wait(flood)
        assert await workshop.run("Eve", abs, -1) == 1

    asyncio.run(test())


def test_a_board_is_freed_without_the_collector():
    board = Board(as_map(drawn()))
    assert board.sight(26, 100) and board.around(26, 1) and scenery(board)
    held = weakref.ref(board)
    del board
    assert held() is None
