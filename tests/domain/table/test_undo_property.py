"""Any run of commands, followed by as many undos, gives the earlier game and a record that verifies."""

from random import Random

import pytest

from domain.games import GAMES
from domain.table import commands as c
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.table.trail import DEPTH
from domain.testing.local_table import HOST, LocalTable
from domain.testing.playing import playthrough, seats, spread
from domain.testing.records import require_verified
from domain.testing.undoing import UNDO, take_back


def moved(table, chance):
    """After one random move that can be taken back, or None if there is no such move."""
    feed = next((seat for seat, role in table.roster.roles.items() if role == table.game.keeper), 0)
    offers = [(seat, action) for seat in seats(table) for action in table.actions(seat)]
    for seat, action in chance.sample(offers, len(offers)):
        after = table.fork()
        after.send(seat, action.command)
        told = after.position.n(feed) > table.position.n(feed)
        offered = any(after.actions(one, UNDO) for one in seats(after))
        if told and offered:
            return after
    return None


def run_and_undo(start, chance):
    """Returns the table after the undos, and how many they were."""
    table, states = start.fork(), []
    for _ in range(chance.choice([1, 3, 8, DEPTH])):
        if (after := moved(table, chance)) is None:
            break
        states.append(table.state)
        table = after
        if chance.random() < 0.3:
            table.send(chance.choice(seats(table)), c.Say("Wait.", chance.choice([None, *seats(table)])))
    counters, entries = table.table.counters, list(table.entries)
    for state in reversed(states):
        assert take_back(table)
        assert table.state == state
    assert table.table.counters == counters
    assert table.entries[: len(entries)] == entries
    return table, len(states)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", GAMES)
def test_as_many_undos_as_commands_give_the_earlier_game_and_a_record_that_verifies(game, seed):
    chance, runs = Random(seed), []
    moments = [m for m in playthrough(GAMES[game], "some", seed) if m.status == "playing"]
    for start in spread(moments, 8):
        table, count = run_and_undo(start, chance)
        runs.append((count, table))
    deepest, table = max(runs, key=lambda run: run[0])
    assert deepest >= (DEPTH if table.game.keeper else 1)
    assert replay(GAMES, None, table.entries) == table.table == unpacked(GAMES, packed(table.table))
    table.send(HOST, c.Abandon())
    require_verified(table)


def test_the_depth_holds_however_many_moves_came_before():
    table, states = LocalTable.started("cain", "admin", "executioner"), []
    for number in range(3 * DEPTH):
        states.append(table.state)
        table.send(1, {"type": "cain.fate", "secret": bool(number % 3)})
        back, depth = table.fork(), 0
        while back.actions(1, UNDO):
            back.send(1, c.Undo())
            depth += 1
            assert back.state == states[-depth]
        assert min(DEPTH, len(states)) <= depth < 2 * DEPTH
