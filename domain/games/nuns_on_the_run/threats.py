"""Where the guards' coming moves could catch a novice. It reads only the public pieces."""

from collections.abc import Iterable

from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.paths import sight
from domain.games.nuns_on_the_run.patrols import chases, free_paths, rounds
from domain.games.nuns_on_the_run.pieces import Guard
from domain.games.nuns_on_the_run.terms import Path

Spaces = tuple[int, ...]


@per_board(2048)
def threatened(
    board: Board, numbers: TableNumbers, guards: tuple[Guard, ...], used: tuple[int, ...]
) -> tuple[Spaces, Spaces]:
    """As the guards' duties stand, and the further spaces if a novice is seen first and alerts one."""
    now: set[int] = set()
    alerted: set[int] = set()
    for guard, other in zip(guards, reversed(guards), strict=True):
        # If the other moves first and takes the last card from a space, the used ones come back.
        decks = {
            used,
            *((*used, way.card) for way in rounds(board, numbers, other, used) if way.took_card and way.card),
        }
        for path in {way.path for deck in decks for way in rounds(board, numbers, guard, deck)}:
            now |= sight(board, numbers, path[-1], len(path) > numbers.guard_walk).union(path)
        now |= _swept(board, numbers, guard.space, chases(board, numbers, guard))
        alerted |= _if_alerted(board, numbers, guard.space)
    return tuple(sorted(now)), tuple(sorted(alerted - now))


@per_board(512)
def _if_alerted(board: Board, numbers: TableNumbers, start: int) -> set[int]:
    return _swept(board, numbers, start, free_paths(board, start, numbers.guard_walk, numbers.guard_run))


def _swept(board: Board, numbers: TableNumbers, start: int, paths: Iterable[Path]) -> set[int]:
    """Off her patrol she may reach a stop by any way, so this counts every space that one passes."""
    found: set[int] = set()
    for path in paths:
        stop = path[-1] if path else start
        found |= sight(board, numbers, stop, len(path) > numbers.guard_walk)
        found |= _between(board, start, stop, numbers.guard_run)
    return found


@per_board(4096)
def _between(board: Board, start: int, stop: int, steps: int) -> frozenset[int]:
    out, on = board.guard_distances(start), board.guard_distances(stop)
    return frozenset(s for s in board.around(start, steps) if s in out and out[s] + on[s] <= steps)
