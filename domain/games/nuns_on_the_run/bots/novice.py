"""A novice who weighs progress against what the guards may see and hear after their next move."""

from collections.abc import Collection, Iterator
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
    threats = [_threat(board, numbers, guard, view.used_cards) for guard in view.guards]
    nearest = [board.distances(guard.space) for guard in view.guards]
    whole_way = _way_left(board, me, me.cell, (), has_item=False)
    # With little time to spare, a step is worth more against any risk.
    needed = _way_left(board, me, me.space, (), me.has_item) / (view.last_turn - view.turn + 1)
    caution = min(1.0, max(0.15, 1 + _EASY_GOING - needed))

    def scored() -> Iterator[tuple[float, Pace, Path, bool]]:
        for pace in allowed:
            noise = 0.0 if lasting == "silence" else (7 - numbers.noisy_from(pace)) / 6
            carry = numbers.carry(pace)
            for swift in (
                (False, True) if held == "swiftness" and 0 < STEPS[pace] < len(reach) - 1 else (False,)
            ):
                for route in reach[STEPS[pace] + swift].routes:
                    left = _way_left(board, me, route.space, route.path, me.has_item)
                    if not left:
                        yield -100.0 + swift, pace, route.path, swift
                        continue
                    stake = caution * (_CATCH + max(0, whole_way - left))
                    safe = route.space == me.cell
                    exposed = (
                        0.0 if safe or lasting == "veil" else sum(t.get(route.space, 0.0) for t in threats)
                    )
                    spotted = route.seen * (_GLIMPSE + (0 if safe else 0.5 * stake))
                    hunted = sum(_hunted(far[route.space] - carry) for far in nearest)
                    heard = noise * stake * hunted * (not safe)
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


def _way_left(board: Board, me: Me, stop: int, path: Path, has_item: bool) -> int:
    key, item = me.wish.key, me.wish.item
    has_key = me.has_key
    for space in path:
        has_key = has_key or space == key
        has_item = has_item or (has_key and space == item)
    home = board.distances(me.cell)
    if has_item:
        return home[stop]
    to_item = board.distances(item)
    return home[item] + (to_item[stop] if has_key else to_item[key] + board.distances(key)[stop])


def _hunted(steps: int) -> float:
    """Roughly, the chance that a noise this far from a guard ends in her being caught."""
    return _HUNTED * exp(-max(0, steps - 4) / 2)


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
