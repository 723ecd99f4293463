"""Where the guards' coming moves could catch a novice. It reads only the public pieces."""

from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.maps.geometry import exact, within
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.paths import sight
from domain.games.nuns_on_the_run.patrols import chases, free_paths, rounds
from domain.games.nuns_on_the_run.pieces import Guard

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
        for path in chases(board, numbers, guard):
            stop = path[-1] if path else guard.space
            now |= sight(board, numbers, stop, len(path) > numbers.guard_walk)
            now |= _between(board, guard.space, stop, numbers.guard_run)
        alerted |= _if_alerted(board, numbers, guard.space)
    return tuple(sorted(now)), tuple(sorted(alerted - now))


@per_board(1024)
def _if_alerted(board: Board, numbers: TableNumbers, start: int) -> set[int]:
    """Every space that she could pass is also a stop, and she sees the space that she stops on.

    This asks of each space whether any stop sees it. On a large map the whole sight of every stop takes
    five times as long.
    """
    full = exact(board.map.sight_range)
    eyes = [
        (
            board.spots[path[-1] if path else start],
            full * numbers.sight_after(len(path) > numbers.guard_walk) // 100,
        )
        for path in free_paths(board, start, numbers.guard_walk, numbers.guard_run)
    ]
    return {
        space
        for space, there in board.spots.items()
        if any(within(eye, there, reach) and board.barriers.hit(eye, there) is None for eye, reach in eyes)
    }


@per_board(4096)
def _between(board: Board, start: int, stop: int, steps: int) -> frozenset[int]:
    """Off her patrol she may reach a stop by any way, so this is every space that one passes."""
    out, on = board.guard_distances(start), board.guard_distances(stop)
    return frozenset(s for s in board.around(start, steps) if s in out and out[s] + on[s] <= steps)
