"""One player's background work does not hold up another's. These compare the order of things, not times."""

import asyncio
import threading
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from infra.clock import now
from infra.settings import Settings
from services.app import open_app
from services.tables import bots, deadlines
from tests.support.client import Client, seated_table
from tests.support.heavy_work import hanging_webhooks, hunt_of, set_ticking_tags
from tests.support.receiver import ALLOW_LOOPBACK, Receiver
from tests.support.servers import eventually
from workers import deliveries
from workers.lanes import Lanes
from workers.timers import Timers


def run_lanes(tasks, **limits):
    """`tasks` are (owner, name). Returns the names in the order in which they began, and the most at once."""
    began, running, most = [], set(), 0

    async def work(name):
        nonlocal most
        began.append(name)
        running.add(name)
        most = max(most, len(running))
        await asyncio.sleep(0)
        running.remove(name)
        if name == "broken":
            raise ValueError

    async def run():
        lanes = Lanes(**limits)
        for owner, name in tasks:
            lanes.add(owner, name, lambda name=name: work(name))
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})

    asyncio.run(run())
    return began, most


def test_a_long_lane_runs_only_its_width_at_once_and_others_pass_it():
    tasks = [("greedy", str(number)) for number in range(50)] + [("modest", "hers")]
    began, most = run_lanes(tasks, width=2, most_at_once=10)
    assert began[:3] == ["0", "1", "hers"] and len(began) == 51 and most == 3


def test_more_lanes_than_places_take_turns():
    tasks = [(owner, f"{owner}{number}") for owner in "abc" for number in range(2)]
    assert run_lanes(tasks, width=1, most_at_once=1) == (["a0", "b0", "c0", "a1", "b1", "c1"], 1)


def test_a_task_waits_in_line_once_and_a_failure_stops_no_other(caplog):
    tasks = [("ada", "broken"), ("ada", "twice"), ("ada", "twice")]
    assert run_lanes(tasks, width=1, most_at_once=1)[0] == ["broken", "twice"]
    assert [record.work for record in caplog.records] == ["broken"]


def expired(nodes, table):
    return int(
        nodes.sql(
            f"SELECT count(*) FROM commands WHERE stream = '{table['id']}' AND body->>'type' = 'table.expire'"
        )
    )


def bot_game(url):
    host = Client.register(url)
    table = host.create()
    host.send(table, "table.add_bot", role="nun")
    host.send(table, "table.start")
    return table


def bot_moves(nodes, table):
    return int(nodes.sql(f"SELECT count(bot_seat) FROM commands WHERE stream = '{table['id']}'"))


def ticking_hunt(nodes):
    """Its tags have 4,000 ticks to go."""
    admin = Client.register(nodes.url)
    hunt = hunt_of(admin, Client.register(nodes.url))
    set_ticking_tags(admin, hunt, 40)
    return hunt


async def work_until(nodes, done):
    """The timers' part of a worker, in this process."""
    given = Settings(database_url=nodes.database_url, redis_url=nodes.redis_url)
    async with open_app(given) as app, aclosing(Timers(app)) as timers, asyncio.timeout(60):
        while not await asyncio.to_thread(done):
            await timers.start(await timers.claim())


@pytest.fixture
def idle(two_apis):
    """No worker has run here, so other tests' tables are due. They are not these tests' concern."""
    two_apis.sql("UPDATE streams SET due_at = NULL")
    return two_apis


@pytest.fixture
def later(monkeypatch):
    """Every tag in this process is 100 ticks behind."""
    monkeypatch.setattr(deadlines, "now", lambda: now() + 100_000)


def test_a_hunt_whose_clocks_are_far_behind_lets_another_table_go_first(idle, later):
    hunt = ticking_hunt(idle)
    before, others = expired(idle, hunt), []

    def done():
        if not others and expired(idle, hunt) > before:
            others.append(seated_table(idle.url, turn_seconds=1)[0])
        return others and expired(idle, others[0])

    asyncio.run(work_until(idle, done))
    assert expired(idle, hunt) < 4000


def test_a_bot_that_thinks_for_ever_holds_up_no_clock_and_no_other_hosts_bot(idle, monkeypatch):
    thinking, let_go, think = threading.Event(), threading.Event(), bots.bot_command

    def stuck_once(*arguments):
        if not thinking.is_set():
            thinking.set()
            let_go.wait(60)
        return think(*arguments)

    monkeypatch.setattr(bots, "bot_command", stuck_once)
    stuck, others = bot_game(idle.url), []

    def done():
        if not others and thinking.is_set():
            others.extend((bot_game(idle.url), seated_table(idle.url, turn_seconds=1)[0]))
        return others and bot_moves(idle, others[0]) and expired(idle, others[1])

    try:
        asyncio.run(work_until(idle, done))
        assert bot_moves(idle, stuck) == 0
    finally:
        let_go.set()


def test_a_command_catches_up_only_so_many_of_its_hosts_deadlines_a_second(idle, later, monkeypatch):
    hunt = ticking_hunt(idle)
    monkeypatch.setattr(deadlines, "CAUGHT_UP_PER_SECOND", 5)
    before = expired(idle, hunt)

    class Rested(Exception):
        pass

    async def rest(_):
        raise Rested

    async def run():
        async with open_app(Settings(database_url=idle.database_url, redis_url=idle.redis_url)) as app:
            monkeypatch.setattr("services.limits.asyncio", SimpleNamespace(sleep=rest))
            await deadlines.settle_deadlines(app, await app.tables.fresh(hunt["id"]))

    with pytest.raises(Rested):
        asyncio.run(run())
    assert expired(idle, hunt) - before >= 5


@pytest.mark.long
def test_a_campaigns_hanging_receivers_leave_places_for_other_players(deploy):
    nodes = deploy(env=ALLOW_LOOPBACK)
    tables = deliveries.Webhooks.most_at_once // 10 + 5
    with hanging_webhooks(nodes.url, tables=tables, webhooks=10), Receiver() as prompt:
        table, [ada, _] = seated_table(nodes.url)
        prompt.subscribe(ada, table, after=0)
        eventually(lambda: prompt.requests)
        gave_up = "SELECT count(*) FROM webhook_deliveries WHERE status IS NULL"
        assert nodes.sql(gave_up) == "0", "it had to wait for a hanging request to end"
