"""A novice who weighs progress against what the guards may see and hear after their next move."""

from collections.abc import Callable, Collection, Iterator
from math import exp

from domain.games.nuns_on_the_run.commands import Blessing, Move, Options
from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.novice_actions import reach_of
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.paths import sight
from domain.games.nuns_on_the_run.patrols import chases, rounds
from domain.games.nuns_on_the_run.pieces import Guard
from domain.games.nuns_on_the_run.terms import ECHO_STEPS, STEPS, Pace, Path
from domain.games.nuns_on_the_run.view import Me, View
from domain.kernel.game import Chance

# Costs are in steps of her way.
_CATCH = 3.0
_BLESSING = 2.5
_GLIMPSE = 2.0
_WHIM = 0.3
# The chance that a noise near a guard ends in a catch, and the steps a turn that she can make without haste.
_HUNTED = 0.12
_EASY_GOING = 2.4


def move(
    view: View, me: Me, seat: int, options: Options, chance: Chance, paces: Collection[Pace] = STEPS
) -> Move:
    board, numbers = options.board, view.numbers
    reach = reach_of(view, me, seat, board)
    allowed = [pace for pace in paces if STEPS[pace] < len(reach)] or ["stand"]
    if next(novice for novice in view.novices if novice.seat == seat).status == "caught":
        ways = [(pace, route) for pace in allowed for route in reach[STEPS[pace]].routes]
        pace, route = max(
            ways, key=lambda way: min(board.distances(g.space)[way[1].space] for g in view.guards)
        )
        return Move(pace, route.path)

    lasting = me.blessing if me.blessing_used_in == view.turn else None
    held = me.blessing if me.blessing_used_in is None else None
    first, second = (_threat(board, numbers, guard.duty(), view.used_cards) for guard in view.guards)
    way_left = _way_left(board, me)
    whole_way = way_left(me.cell, (), False)
    # With little time to spare, a step is worth more against any risk.
    needed = way_left(me.space, (), me.has_item) / (view.last_turn - view.turn + 1)
    caution = min(1.0, max(0.15, 1 + _EASY_GOING - needed))

    def scored() -> Iterator[tuple[float, Pace, Path, bool]]:
        for pace in allowed:
            noise = 0.0 if lasting == "silence" else (7 - numbers.noisy_from(pace)) / 6
            one, other = (_hunted(board, guard.space, numbers.carry(pace)) for guard in view.guards)
            for swift in (
                (False, True) if held == "swiftness" and 0 < STEPS[pace] < len(reach) - 1 else (False,)
            ):
                for route in reach[STEPS[pace] + swift].routes:
                    left = way_left(route.space, route.path, me.has_item)
                    if not left:
                        yield -100.0 + swift, pace, route.path, swift
                        continue
                    stake = caution * (_CATCH + max(0, whole_way - left))
                    stop = route.space
                    safe = stop == me.cell
                    exposed = (
                        0.0 if safe or lasting == "veil" else first.get(stop, 0.0) + second.get(stop, 0.0)
                    )
                    spotted = route.seen * (_GLIMPSE + (0 if safe else 0.5 * stake))
                    heard = 0.0 if safe else noise * stake * (one[stop] + other[stop])
                    danger = min(exposed, 1.0) * stake + spotted
                    cost = left + _WHIM * chance.random() + swift * _BLESSING
                    yield cost + danger + heard, pace, route.path, swift
                    if held == "veil":
                        yield cost + _BLESSING * 2 + heard, pace, route.path, True
                    elif held in ("silence", "echo"):
                        yield cost + _BLESSING / 2 + danger, pace, route.path, True

    _, pace, path, blessed = min(scored())
    if not blessed or held is None:
        return Move(pace, path)
    return Move(pace, path, Blessing(held, _decoy(board, me, path) if held == "echo" else None))


def _way_left(board: Board, me: Me) -> Callable[[int, Path, bool], int]:
    """The steps that her errand still takes from a stop, after a path, given whether she had her item."""
    key, item = me.wish.key, me.wish.item
    home, to_key, to_item = board.distances(me.cell), board.distances(key), board.distances(item)

    def left(stop: int, path: Path, has_item: bool) -> int:
        has_key = me.has_key or key in path
        if has_item or (has_key and item in (path if me.has_key else path[path.index(key) :])):
            return home[stop]
        return home[item] + (to_item[stop] if has_key else to_item[key] + to_key[stop])

    return left


@per_board(1024)
def _hunted(board: Board, guard_space: int, carry: int) -> dict[int, float]:
    """Roughly, the chance that a noise on each space ends in this guard catching her."""
    far = board.distances(guard_space)
    return {space: _HUNTED * exp(-max(0, steps - carry - 4) / 2) for space, steps in far.items()}


def _decoy(board: Board, me: Me, path: Path) -> int:
    far = board.distances(me.goal.space)
    return max(sorted(board.around(path[-1] if path else me.space, ECHO_STEPS)), key=far.__getitem__)


@per_board(4096)
def _threat(board: Board, numbers: TableNumbers, guard: Guard, used: tuple[int, ...]) -> dict[int, float]:
    """For each space, how likely this guard is to catch whoever stops there."""
    patrols = [way.path for way in rounds(board, numbers, guard, used)]
    hunts = chases(board, numbers, guard)
    threat: dict[int, float] = {}
    for paths, weight in ((patrols, 0.3), (hunts, 0.7)) if hunts else ((patrols, 1.0),):
        for path in paths:
            stop = path[-1] if path else guard.space
            for space in sight(board, numbers, stop, len(path) > numbers.guard_walk).union(path):
                threat[space] = threat.get(space, 0.0) + weight / len(paths)
    # A guard picks her best move, not a random one, so any chance counts for more.
    return {space: share**0.6 for space, share in threat.items()}
