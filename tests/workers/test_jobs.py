"""Long jobs, with bots on maps as the work."""

import asyncio

import psutil
import pytest

from infra.postgres import jobs
from infra.postgres.database import connect
from services.jobs import MOST_UNFINISHED
from tests.support.accounts import done
from tests.support.client import Client, ok, problem
from tests.support.drawn_map import drawn
from tests.support.floor_plans import manor, vtt
from tests.support.servers import eventually

pytestmark = pytest.mark.long

JOBS = "/v1/maps/jobs"


def opened(player, file):
    return ok(player.request("POST", "/v1/maps/open", content=file))["map"]


def start(player, map, query, key=None):
    return f"{JOBS}/{ok(player.post(f'{JOBS}?{query}', map, key), (202,))['id']}"


def when(player, job, condition):
    return eventually(lambda: condition(found := ok(player.get(job))) and found, 300)


def ended(player, job):
    return when(player, job, lambda found: found["status"] in ("done", "failed"))


def job_processes(worker):
    return [child for child in psutil.Process(worker.pid).children() if child.status() != "zombie"]


def test_a_file_is_furnished_and_played_on_and_a_hopeless_one_says_why(server):
    ada = Client.register(server.url)
    job = start(ada, opened(ada, manor()), "games=10", key="once")
    assert start(ada, opened(ada, manor()), "games=10", key="once") == job
    problem(Client.register(server.url).get(job), 404, "no-such-job")
    map = ended(ada, job)["result"]["map"]
    assert ada.create("nuns-on-the-run", options={"map": map})["status"] == "lobby"
    tested = ended(ada, start(ada, map, "task=test&novices=2&games=7"))["result"]
    assert (tested["map"], tested["balance"]["novices"], tested["balance"]["games"]) == (map, 2, 7)
    failed = ended(ada, start(ada, opened(ada, vtt(size=(3, 3))), ""))
    assert failed["status"] == "failed" and "room for 9 spaces" in failed["failure"]
    problem(ada.post(f"{JOBS}?task=tune", drawn(cells=[1])), 409, "bad-map")


def test_a_job_outlives_redis_and_its_worker_and_delays_no_timer(deploy):
    server = deploy()
    ada = Client.register(server.url)
    job = start(ada, opened(ada, manor()), "")
    assert when(ada, job, lambda found: found["progress"] > 0)["stage"]
    [process] = job_processes(server.workers[0])
    assert process.nice() >= 10

    table = ada.create(turn_seconds=1)
    ada.sit(table)
    ada.send(table, "table.add_bot", role="nun")
    cursor = ada.send(table, "table.start")["view"]["cursor"]
    eventually(lambda: ada.view(table)["cursor"] > cursor)
    assert ok(ada.get(job))["status"] == "running"

    short = start(ada, drawn(), "task=test&games=3")
    server.redis.kill()
    server.workers[0].kill()
    eventually(lambda: not process.is_running() or process.status() == "zombie")
    server.workers[0].start()
    eventually(lambda: server.sql("SELECT max(attempts) FROM jobs") == "2")
    done(ada.request("DELETE", job))
    problem(ada.get(job), 404)
    assert ended(ada, short)["result"]["balance"]["games"] == 3
    eventually(lambda: not job_processes(server.workers[0]))


def test_players_take_turns_within_a_limit_each(deploy):
    server = deploy(workers=0, env={"VESPERS_RATE_LIMIT": "on"})
    eve, ada = Client.register(server.url), Client.register(server.url)
    floods = [start(eve, drawn(), "task=test") for _ in range(MOST_UNFINISHED)]
    problem(eve.post(f"{JOBS}?task=test", drawn()), 429, "job-limit")
    hers = start(ada, drawn(), "task=test")

    async def order():
        async with connect(server.database_url) as database:
            first = await jobs.lease_next(database, ["map_bots"], 1, 100)
            await jobs.finish(database, first, b"{}", None)
            rest = [await jobs.lease_next(database, ["map_bots"], at, 100) for at in (2, 3, 4)]
            return [lease and f"{JOBS}/{lease.id}" for lease in (first, *rest)]

    assert asyncio.run(order()) == [floods[0], hers, floods[1], None]
