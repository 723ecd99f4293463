"""Notices across crashes and backups, and whole games played on nothing else."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from itertools import cycle

import httpx
import pytest

from tests.support.client import moves, ok, seated_table
from tests.support.inboxes import KINDS, Ntfy, Program, Push, settle
from tests.support.receiver import ALLOW_LOOPBACK
from tests.support.servers import eventually

pytestmark = pytest.mark.long

ROLES = {
    "run-nun-run": ("nun", "nun", "nun"),
    "nuns-on-the-run": ("guard", "novice", "novice"),
    "cain": ("admin", "executioner", "executioner"),
}
# What the Admin does when nothing is asked of her, before she takes the first action that is offered.
STORY = (
    {"type": "cain.spotlight", "seats": [2, 3]},
    {"type": "cain.spotlight", "seats": [3]},
    {"type": "cain.scene", "kind": "execution", "palace": True},
)


def patiently(request):
    """Through the outage."""

    def attempt():
        with suppress(httpx.TransportError):
            return (response := request()).status_code != 503 and response

    return eventually(attempt)


def next_move(view, story):
    """None unless she is awaited."""
    seat = view["you"]["seat"]
    if not any(one["awaited"] and one["seat"] == seat for one in view["seats"]):
        return None
    if view["game"] == "cain":
        asked = [wait["question"] for wait in view["state"]["waiting"] if wait["seat"] == seat]
        if asked == ["spotlight"]:
            return next(move for move in moves(view) if move["type"] == "cain.declare")
        if not asked and story:
            return story.pop(0)
    return moves(view)[0]


def play_by_post(player, table, inbox, stop):
    """She looks at the table only after a notice, and leaves as soon as she is not awaited."""
    read, story = 0, list(STORY)
    while not stop.wait(0.01):
        if len(inbox.notices) > read:
            read = len(inbox.notices)
            if "The game is over." in inbox.said[read - 1]:
                return
            view = ok(patiently(lambda: player.get(f"/v1/tables/{table['id']}")))
            while move := next_move(view, story):
                key = uuid.uuid4().hex
                view = ok(patiently(lambda: player.attempt(table, move, key)))["view"]  # noqa: B023


def test_each_game_is_played_to_its_end_on_notices_alone_through_a_crash(deploy):
    nodes, kinds, stop = deploy(env=ALLOW_LOOPBACK), cycle(KINDS), threading.Event()
    with ExitStack() as held:
        seats = []
        for game, roles in ROLES.items():
            table, players = seated_table(nodes.url, roles, game, start=False, seed="by post")
            seats += [(one, table, held.enter_context(next(kinds)()).add(one)) for one in players]
        pool = held.enter_context(ThreadPoolExecutor(len(seats)))
        held.callback(stop.set)
        playing = [pool.submit(play_by_post, *seat, stop) for seat in seats]
        for host, table, _ in seats[::3]:
            host.send(table, "table.start")

        eventually(lambda: all(inbox.notices for _, _, inbox in seats))
        for process in (*nodes.workers, *nodes.apis, nodes.redis):
            process.kill()
        assert nodes.sql("SELECT count(*) FROM tables WHERE status = 'playing'") == "3"
        for process in (nodes.redis, *nodes.workers, *nodes.apis):
            process.start()

        for done in as_completed(playing, timeout=120):
            done.result()
        for player, table, inbox in seats:
            assert player.view(table)["status"] == "finished"
            assert len(inbox.accepted) == len(inbox.requests) or inbox.kind == "discord"
        admin, hunt, _ = seats[-3]
        assert [event["type"] for event in admin.events(hunt)].count("cain.rolled") >= 3


def test_a_crash_or_a_restore_neither_repeats_nor_drops_a_notice(deploy, tmp_path):
    nodes, answering = deploy(env=ALLOW_LOOPBACK), threading.Event()
    table, (ada, bea, cy) = seated_table(nodes.url, ["nun"] * 3)
    with Ntfy() as told, Program() as cut_off, Push() as waiting:
        told.add(ada).hears("your turn")
        waiting.add(cy, after_seconds=3600)
        settle(nodes, ada, cy)
        cut_off.answer = lambda request: (cut_off.take(request), answering.wait(30))[0]
        cut_off.add(bea).hears("your turn")
        nodes.workers[0].kill()
        answering.set()
        bea.send(table, "table.say", text="While no worker runs", to=1)

        assert nodes.run("backup", tmp_path / "backup.zip").returncode == 0
        copy = deploy(apis=0, workers=0, migrated=False, env=ALLOW_LOOPBACK)
        assert copy.run("restore", tmp_path / "backup.zip").returncode == 0
        copy.add_worker()
        ok(cy.at(copy.add_api().url).request("PATCH", waiting.route, json={"after_seconds": 0}))
        settle(copy, ada, bea, cy)

        assert told.said == ["It is your turn.", "You have a whisper."]
        assert waiting.said == ["It is your turn."], "the subscription is bound to the original's key"
        assert len(cut_off.requests) == 2 and cut_off.said == ["It is your turn."]
