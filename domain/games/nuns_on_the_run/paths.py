"""What the moves of novices and guards share: steps, and what a guard sees from where she stops."""

from collections.abc import Iterator
from typing import Any

from domain.games.nuns_on_the_run.maps.board import Board
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.terms import Path
from domain.kernel.refusal import Refused


def sight(board: Board, numbers: TableNumbers, space: int, ran: bool) -> frozenset[int]:
    return board.sight(space, numbers.sight_after(ran))


def checked_steps(board: Board, start: int, path: Path) -> Iterator[tuple[str, int]]:
    """Each step in words, with the space that it enters. Refuses the first that the map does not have."""
    here = start
    for number, there in enumerate(path, 1):
        step = f"Step {number}, from {here} to {there},"
        if there not in board.steps[here]:
            raise Refused("bad-step", f"{step} {_obstacle(board, here, there)}.")
        yield step, there
        here = there


def _obstacle(board: Board, here: int, there: int) -> str:
    if there not in board.spaces:
        return "leads to a space that is not on the map"
    if there == here:
        return "goes nowhere: leave your starting space out of the path"
    onward = f"from {here} the steps lead to {', '.join(map(str, board.steps[here]))}"
    if board.walls.hit(board.spots[here], board.spots[there]) is not None:
        return f"crosses a wall; {onward}"
    return f"skips a space; {onward}"


def path_choice(fewest: int, most: int) -> dict[str, Any]:
    return {
        "title": "Path",
        "type": "array",
        "items": {"type": "integer"},
        "minItems": fewest,
        "maxItems": most,
    }
