"""Taking moves back at a table that is played in memory."""

from functools import cache
from random import Random

from domain.kernel.game import AnyGame
from domain.testing.local_table import LocalTable
from domain.testing.playing import TURN_SECONDS, play_out, random_move, seatings, seats

UNDO = "table.undo"

# After so many, the game is played to its end.
_MOST_UNDOS = 40


def take_back(table: LocalTable) -> bool:
    """Whoever is offered an undo sends it, and the others agree. Returns whether anyone was."""
    offered = False
    while not offered or table.view().undo:
        offers = ((seat, action) for seat in seats(table) for action in table.actions(seat, UNDO))
        if (first := next(offers, None)) is None:
            return False
        offered = bool(table.send(first[0], first[1].command))
    return True


@cache
def playthrough_with_undos(game: AnyGame, seed: int = 0) -> list[LocalTable]:
    """Like `playthrough`, but moves are often taken back, and sometimes several in a row."""
    undos = 0

    def move(table: LocalTable, chance: Random) -> None:
        nonlocal undos
        if undos < _MOST_UNDOS and chance.random() < 0.3 and take_back(table):
            undos += 1
        else:
            random_move(table, chance)

    table = LocalTable(game, *seatings(game)["some"], seed=seed, turn_seconds=TURN_SECONDS)
    moments = [table.fork()]
    table.start()
    return [*moments, table.fork(), *(step.fork() for step in play_out(table, move, seed))]
