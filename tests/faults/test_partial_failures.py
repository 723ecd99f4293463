"""A process or a Postgres that is still there, but frozen, full or read-only."""

import asyncio
import os
import resource
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg
import pytest

from tests.support.browser import unavailable
from tests.support.client import Client, at_once, ok, problem, seated_table
from tests.support.postgres import Disk
from tests.support.servers import ROOT, VESPERS, Databases, Deployment, eventually, frozen

pytestmark = pytest.mark.long

_IN_TRANSACTION = "SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'"


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    with Disk.mounted(tmp_path_factory.mktemp("disk")) as mounted:
        yield mounted


@pytest.fixture(scope="module")
def running(disk, tmp_path_factory):
    with (
        Databases(disk.path if disk else tmp_path_factory.mktemp("postgres")) as databases,
        Deployment(databases, tmp_path_factory.mktemp("nodes"), apis=2) as deployment,
    ):
        yield deployment


@pytest.fixture
def nodes(running):
    eventually(lambda: all(api.ready() for api in running.apis))
    return running


@contextmanager
def holding(nodes, sql):
    """Holds whatever locks the statement takes."""
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(nodes.database_url))
        try:
            runner.run(connection.execute(f"BEGIN; {sql}"))
            yield
        finally:
            runner.run(connection.close())


def is_waiting_for_a_lock(nodes):
    return nodes.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") != "0"


def test_a_process_frozen_inside_a_transaction_loses_its_locks(nodes):
    table, [ada, _] = seated_table(nodes.url)
    # The projections come after the append, so the table's row is locked while this sleeps.
    nodes.sql("""CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(1); RETURN NULL; END';
        CREATE TRIGGER nap AFTER UPDATE ON tables EXECUTE FUNCTION nap()""")
    try:
        with ThreadPoolExecutor() as pool:
            pausing = pool.submit(ada.attempt, table, "table.pause")
            eventually(lambda: nodes.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
            with frozen(nodes.apis[0]):
                eventually(lambda: nodes.sql(_IN_TRANSACTION) == "1")
                said = ada.at(nodes.apis[1].url).send(table, "table.say", text="Is anyone there?")
            problem(pausing.result(), 503, "unavailable")
    finally:
        nodes.sql("DROP FUNCTION nap CASCADE")
    assert said["view"]["status"] == "playing"


def test_tables_that_wait_for_locks_hold_up_no_other_and_go_on_when_freed(nodes):
    held = [seated_table(nodes.url, ["nun"]) for _ in range(12)]  # More than there are connections.
    free, [bea] = seated_table(nodes.url, ["nun"])
    names = ", ".join(f"'{table['id']}'" for table, _ in held)
    commands = [{"type": "table.say", "text": "Hello"}, {"type": "table.pause"}] * 6
    with ThreadPoolExecutor(len(held)) as pool:
        with holding(nodes, f"SELECT FROM streams WHERE id IN ({names}) FOR UPDATE"):
            waiting = [
                pool.submit(ada.attempt, table, command)
                for (table, [ada]), command in zip(held, commands, strict=True)
            ]
            eventually(lambda: is_waiting_for_a_lock(nodes))
            for _ in range(5):
                bea.send(free, "table.say", text="Not my lock")
            bea.send(free, "table.pause")
            assert not any(reply.done() for reply in waiting)
        assert {reply.result().status_code for reply in waiting} == {200}


def read_only(nodes, disk):
    return nodes.databases.read_only()


def full_disk(nodes, disk):
    return disk.full() if disk else unavailable("A full disk is a tmpfs, which this user may not mount.")


@pytest.mark.parametrize("fault", [full_disk, read_only])
def test_time_in_which_nothing_can_be_stored_is_unhealthy_and_costs_no_turn(nodes, disk, fault):
    chat, [bea] = seated_table(nodes.url, ["nun"])
    table, [ada, _] = seated_table(nodes.url, turn_seconds=4)
    began = time.monotonic()
    with fault(nodes, disk):
        eventually(lambda: ada.get("/health").status_code == 503, 10)
        for number in range(100):  # Some fit in pages that Postgres already has.
            if (reply := bea.attempt(chat, "table.say", text=f"{number} " * 500)).status_code != 200:
                break
        assert "cannot store" in problem(reply, 503, "unavailable")
        assert ada.view(table)["status"] == "playing"
        time.sleep(max(0, began + 4.5 - time.monotonic()))
        problem(ada.get("/health"), 503)
    eventually(lambda: ada.get("/health").status_code == 200)
    after = eventually(lambda: ada.events(table, table["cursor"]))
    assert [event["type"] for event in after] == ["table.extended"]
    for played, host in ((table, ada), (chat, bea)):
        host.send(played, "table.abandon")
    assert '"level":"error"' not in nodes.logs()


def test_every_request_to_a_frozen_postgres_ends_within_the_stated_time(nodes):
    seconds = 3
    hasty = nodes.add_api({"VESPERS_DATABASE_SECONDS": str(seconds)})
    table, [ada, _] = seated_table(hasty.url)
    # Commands for one table wait in line, and each could use up the time afresh.
    requests = [lambda: ada.attempt(table, "table.say", text="Hello")] * 4 + [
        lambda: ada.attempt(table, "table.pause"),
        lambda: ada.get(f"/v1/tables/{table['id']}"),
        lambda: ada.get("/health"),
        *[lambda: Client(hasty.url).post("/v1/players", {"name": "Late"})] * 12,
    ]
    with frozen(nodes.databases.postgres):
        replies = at_once(lambda request: request(), requests)
    assert {reply.status_code for reply in replies} == {503}
    assert max(reply.elapsed.total_seconds() for reply in replies) < seconds * 1.5
    eventually(hasty.ready)
    assert ok(ada.attempt(table, "table.pause"))["view"]["status"] == "paused"
    nodes.apis.pop().kill()


def test_a_backup_that_does_not_fit_blames_its_file_and_keeps_the_earlier_one(nodes, tmp_path):
    table, [ada] = seated_table(nodes.url, ["nun"])
    for _ in range(40):
        ada.send(table, "table.say", text=os.urandom(2000).hex())
    file = tmp_path / "vespers.zip"
    file.write_text("the earlier one")
    result = subprocess.run(
        [*VESPERS, "backup", file],
        env=nodes.env | {"PYTHONDONTWRITEBYTECODE": "1"},
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    )
    assert (result.returncode, result.stderr) == (1, f"Error: Cannot write {file}: File too large.\n")
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(file, "the earlier one")]


def test_a_backup_to_a_full_disk_says_so(nodes, disk):
    with full_disk(nodes, disk):
        file = disk.path / "vespers.zip"
        assert nodes.run("backup", file).stderr == f"Error: Cannot write {file}: No space left on device.\n"
