"""Where a guard may go: on with her patrol, back to it, or toward what alerted her."""

from msgspec import Struct

from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.pieces import Guard
from domain.games.nuns_on_the_run.terms import Path


class Round(Struct, frozen=True):
    """A way to keep to her patrol, and where on it that leaves her."""

    path: Path
    post: int
    card: int | None
    place: int
    took_card: bool


def free_cards(board: Board, space: int, used: tuple[int, ...]) -> tuple[int, ...]:
    cards = board.cards_from[space]
    return tuple([card for card in cards if card not in used] or cards)


def used_after(board: Board, card: int, used: tuple[int, ...]) -> tuple[int, ...]:
    """A used card can be taken only when all that start with it have come back."""
    back = board.cards_from[board.cards[card].path[0]] if card in used else ()
    return tuple(sorted({*used}.difference(back) | {card}))


def rounds(board: Board, numbers: TableNumbers, guard: Guard, used: tuple[int, ...]) -> tuple[Round, ...]:
    """Shorter ones first, then those with lower cards."""
    end = guard.post if guard.card is None else board.cards[guard.card].path[-1]
    free = free_cards(board, end, used)
    return _rounds(board, guard.space, guard.post, guard.card, guard.place, free, numbers.guard_run)


@per_board(2048)
def _rounds(
    board: Board, space: int, post: int, card: int | None, place: int, free: tuple[int, ...], most: int
) -> tuple[Round, ...]:
    found: list[Round] = []
    latest = [Round((), post, card, place, False)]
    for _ in range(most):
        latest = [after for so_far in latest for after in _one_step_on(board, space, so_far, free)]
        found += latest
    return tuple(found)


def _one_step_on(board: Board, start: int, so_far: Round, free: tuple[int, ...]) -> list[Round]:
    path, post, card, place = so_far.path, so_far.post, so_far.card, so_far.place
    here = path[-1] if path else start
    if here != post:
        far = board.guard_distances(post)
        nearer = [space for space in board.steps[here] if far.get(space) == far[here] - 1]
        return [Round((*path, space), post, card, place, False) for space in nearer]
    if card is not None and place + 1 < len(board.cards[card].path):
        onward = board.cards[card].path[place + 1]
        return [Round((*path, onward), onward, card, place + 1, so_far.took_card)]
    firsts = {new: board.cards[new].path[1] for new in (() if so_far.took_card else free)}
    return [Round((*path, first), first, new, 1, True) for new, first in firsts.items()]


def idle_round(options: tuple[Round, ...], numbers: TableNumbers) -> Round:
    """A full walk, with the lowest card."""
    return max((way for way in options if len(way.path) <= numbers.guard_walk), key=lambda way: len(way.path))


def heads_for_alert(board: Board, guard: Guard, path: Path) -> bool:
    if not path:
        return guard.space in guard.alerts
    return any(
        board.distances(alert)[path[-1]] <= board.distances(alert)[guard.space] for alert in guard.alerts
    )


def chases(board: Board, numbers: TableNumbers, guard: Guard) -> list[Path]:
    """For each space where she may stop, a walk and a run that end there, as far as there are any."""
    if not guard.alerts:
        return []
    every = free_paths(board, guard.space, numbers.guard_walk, numbers.guard_run)
    fars = [board.distances(alert) for alert in guard.alerts]
    stops = {
        space
        for far in fars
        for space in board.around(guard.space, numbers.guard_run)
        if far[space] <= far[guard.space]
    }
    return [path for path in every if (path[-1] in stops if path else guard.space in guard.alerts)]


@per_board(1024)
def free_paths(board: Board, start: int, walk: int, run: int) -> tuple[Path, ...]:
    found: dict[tuple[int, bool], Path] = {}
    latest: dict[int, Path] = {start: ()}
    for steps in range(1, run + 1):
        latest = {
            there: (*path, there)
            for here, path in latest.items()
            for there in board.steps[here]
            if there not in board.cells
        }
        for space, path in latest.items():
            found.setdefault((space, steps > walk), path)
    return ((), *found.values())
