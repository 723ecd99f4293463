"""`python -m tests.bench.notr_phase`: the time to resolve a six-novice phase, and to build a view."""

import json
import random
import statistics
import time

import msgspec

from domain.kernel.game import Viewer
from domain.table.bots import bot_command
from domain.table.decide import decide
from domain.table.state import Actor
from domain.testing.local_table import LocalTable


def _moments(games):
    """Each table of some bot games, with the awaited seat and her move."""
    chance = random.Random(0)
    for seed in range(games):
        table = LocalTable.started("nuns-on-the-run", *["novice"] * 6, "guard", seed=seed)
        while table.status == "playing":
            seat = table.awaited[0]
            command = bot_command(table.table, seat, chance)
            yield table, seat, command
            table.send(seat, command)


def _microseconds(act, *arguments):
    began = time.perf_counter()
    act(*arguments)
    return (time.perf_counter() - began) * 1e6


def _view_and_actions(table, seat):
    viewer = Viewer(seat, table.roster.roles[seat])
    view = table.game.view(table.state, viewer, table.clock)
    return msgspec.json.encode((view, table.game.actions(view, viewer, table.options)))


def measure(deployment=None, quick=False):
    """Medians. A phase is the sixth submission and all that it sets off: dice, seals, events and text."""
    phases, views, sizes = [], [], []
    for local, seat, command in _moments(40):
        table = local.table
        views.append(_microseconds(_view_and_actions, table, seat))
        sizes.append(len(_view_and_actions(table, seat)))
        if sum(own.plan is not None for own in table.state.secrets.values()) == 5 and local.awaited == [seat]:
            phases.append(_microseconds(decide, table, Actor(bot_seat=seat), command, local.now))
    return {
        "notr_phase_ms": round(statistics.median(phases) / 1000, 3),
        "notr_view_us": round(statistics.median(views)),
        "notr_view_bytes": round(statistics.median(sizes)),
    }


if __name__ == "__main__":
    print(json.dumps(measure()))
