"""A guard who works out where each novice is likely to be, from her last clue and her paces since."""

from collections.abc import Collection, Mapping
from itertools import pairwise
from math import exp

from domain.games.nuns_on_the_run.commands import GuardMove, Options
from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.paths import sight
from domain.games.nuns_on_the_run.patrols import Round, chases, rounds
from domain.games.nuns_on_the_run.pieces import Guard, Novice
from domain.games.nuns_on_the_run.terms import STEPS, Path
from domain.games.nuns_on_the_run.view import View
from domain.kernel.game import Chance

# The worth, against one catch, of hearing a token, of being near a novice and of having her on the way ahead.
_HEARING = 0.35
_NEARNESS = 0.12
_AHEAD = 0.04
_WHIM = 0.02
# Of a novice's steps, the share that takes her along her errand.
_PURPOSE = 0.85


def move(
    view: View, seat: int, options: Options, chance: Chance, gaits: Collection[bool] = (False, True)
) -> GuardMove:
    """`gaits` are the values of “runs” that she may choose."""
    board, numbers = options.board, view.numbers
    guard = next(guard for guard in view.guards if guard.seat == seat and not guard.moved)
    likely = _likely_spaces(view, board)
    for other in view.guards:
        if other.moved:
            for space in sight(board, numbers, other.space, other.ran).union(other.path):
                likely.pop(space, None)
    noises = [token for token in view.tokens if token.kind == "noise" and token.turn == view.turn]

    def worth(way: Round) -> float:
        ran = len(way.path) > numbers.guard_walk
        stop = way.path[-1] if way.path else guard.space
        far = board.distances(stop)
        swept = sight(board, numbers, stop, ran).union(way.path)
        divisor = numbers.run_hearing_divisor if ran else 1
        unseen = [far[token.space] - token.carry for token in noises if token.space not in swept]
        hearing = min(6, 7 - min(unseen) * divisor) / 6 if unseen else 0
        near, ahead = _nearness(board, stop), _ahead(board, way.card, way.place)
        value = _HEARING * max(0, hearing) + _WHIM * chance.random()
        for space, weight in likely.items():
            value += weight * (1 if space in swept else _NEARNESS * near[space] + _AHEAD * ahead[space])
        return value

    ways = _ways(board, numbers, guard, view.used_cards)
    best = max([way for way in ways if (len(way.path) > numbers.guard_walk) in gaits] or ways, key=worth)
    return GuardMove(guard.guard, best.path, best.card if best.took_card else None)


def _ways(board: Board, numbers: TableNumbers, guard: Guard, used: tuple[int, ...]) -> list[Round]:
    hunts = [
        Round(path, guard.post, guard.card, guard.place, False) for path in chases(board, numbers, guard)
    ]
    return [*rounds(board, numbers, guard, used), *hunts]


@per_board(512)
def _nearness(board: Board, space: int) -> dict[int, float]:
    return {other: exp(-steps / 4) for other, steps in board.distances(space).items()}


@per_board(512)
def _ahead(board: Board, card: int | None, place: int) -> dict[int, float]:
    coming = board.cards[card].path[place : place + 7] if card else (board.map.guard_start,)
    return {space: max(_nearness(board, other)[space] for other in coming) ** 2 for space in board.spaces}


def _likely_spaces(view: View, board: Board) -> dict[int, float]:
    """Novices to expect on each space. One who has come far counts for more, being nearer to winning."""
    likely: dict[int, float] = {}
    for novice in view.novices:
        if novice.status == "on_the_run":
            belief = _belief(board, novice)
            hidden = {s: p for s, p in belief.items() if novice.space is not None or s not in view.watched}
            scale = (0.5 + novice.steps / 20) / (sum(hidden.values()) or 1)
            for space, weight in hidden.items():
                if space not in board.cells:
                    likely[space] = likely.get(space, 0.0) + weight * scale
    return likely


def _belief(board: Board, novice: Novice) -> Mapping[int, float]:
    if novice.space is not None:
        return {novice.space: 1.0}
    since = sum(STEPS[pace] for pace in novice.clue.paces_since)
    if novice.clue.kind == "vanished" and not since:
        # She took at least one step beyond her token, and at most all but the one that showed her.
        since = max(1, STEPS[novice.pace or "sneak"] - 1)
    return _spread(board, novice.cell, novice.steps, novice.clue.space, since)


@per_board(8192)
def _spread(board: Board, cell: int, steps: int, clue: int, since: int) -> dict[int, float]:
    """Spaces that her paces can have reached from the clue, weighted by where errands lead at this stage."""
    far, errands = board.distances(clue), _errands(board, cell, steps)
    weights = {
        space: (0.03 + errands.get(space, 0.0)) * exp((far[space] - since) / (1 + since / 2))
        for space in board.around(clue, since)
    }
    least = max(weights.values()) / 20
    return {space: weight for space, weight in sorted(weights.items()) if weight >= least}


@per_board(512)
def _errands(board: Board, cell: int, steps: int) -> dict[int, float]:
    found: dict[int, float] = {}
    for space, progress in _stations(board, cell):
        weight = exp(-(((progress - steps * _PURPOSE) / (1.5 + steps / 8)) ** 2))
        found[space] = found.get(space, 0.0) + weight / len(board.map.wishes)
    return found


@per_board(16)
def _stations(board: Board, cell: int) -> list[tuple[int, int]]:
    """Each space on a shortest trip for any wish, with the steps that it takes to get that far."""
    found = []
    for wish in board.map.wishes:
        done = 0
        trip: Path = (cell, wish.key, wish.item, cell)
        for start, end in pairwise(trip):
            out, on = board.distances(start), board.distances(end)
            found += [
                (space, done + out[space]) for space in board.spaces if out[space] + on[space] == out[end]
            ]
            done += out[end]
    return found
