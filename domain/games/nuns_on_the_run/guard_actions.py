"""What a guard's player may do now: for each guard, an action per patrol card, and one to investigate."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.commands import GuardMove, Options
from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.maps.format import Patrol
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.paths import path_choice, sight
from domain.games.nuns_on_the_run.patrols import Round, chases, idle_round, rounds
from domain.games.nuns_on_the_run.pieces import Guard
from domain.games.nuns_on_the_run.terms import GuardName, Path
from domain.games.nuns_on_the_run.view import View
from domain.kernel.actions import Action, offer


class GuardRoute(Struct, frozen=True):
    """A space that a guard can stop on, and a path to it."""

    space: int
    path: Path
    pace: Literal["stand", "walk", "run"]
    sees: Annotated[tuple[int, ...], Meta(description="What she would see from there.")]


class GuardHelp(Struct, frozen=True):
    """A guard's paths for this action, and the patrol card that it follows or takes up."""

    routes: tuple[GuardRoute, ...]
    card: Patrol | None


def actions(view: View, seat: int, options: Options) -> list[Action]:
    board, numbers = options.board, view.numbers
    offers: list[Action] = []
    for guard in view.guards if view.phase == "guards" else ():
        if guard.seat == seat and not guard.moved:
            ways = rounds(board, numbers, guard, view.used_cards)
            offers += _patrolling(board, numbers, guard.guard, guard.space != guard.post, ways)
            if guard.alerts:
                offers += _investigating(
                    board, numbers, Guard(guard.guard, 0, guard.space, 0, alerts=guard.alerts)
                )
    return offers


@per_board(2048)
def _patrolling(
    board: Board, numbers: TableNumbers, name: GuardName, away: bool, ways: tuple[Round, ...]
) -> list[Action]:
    offers = []
    for card, took in dict.fromkeys((way.card, way.took_card) for way in (idle_round(ways, numbers), *ways)):
        own = tuple(way for way in ways if (way.card, way.took_card) == (card, took))
        patrol = None if card is None else board.cards[card]
        if took and patrol:
            label = f"take patrol card {card}" + (f", {patrol.name}" if patrol.name else "")
        else:
            label = "return to her patrol" if away else "go on with her patrol"
        usual = idle_round(own, numbers) if len(own[0].path) <= numbers.guard_walk else own[0]
        command = GuardMove(name, usual.path, card if took else None)
        offers.append(_offer(board, numbers, label, command, [way.path for way in own], 0, patrol))
    return offers


@per_board(2048)
def _investigating(board: Board, numbers: TableNumbers, guard: Guard) -> list[Action]:
    paths = chases(board, numbers, guard)

    def remaining(path: Path) -> int:
        return min(board.distances(alert)[path[-1] if path else guard.space] for alert in guard.alerts)

    if not paths:
        return []
    command = GuardMove(guard.guard, min(paths, key=remaining))
    label = f"investigate {', '.join(map(str, guard.alerts))}"
    return [_offer(board, numbers, label, command, paths, guard.space, None)]


def _offer(
    board: Board,
    numbers: TableNumbers,
    label: str,
    command: GuardMove,
    paths: Sequence[Path],
    start: int,
    card: Patrol | None,
) -> Action:
    routes = []
    for path in paths:
        space, ran = path[-1] if path else start, len(path) > numbers.guard_walk
        sees = tuple(sorted(sight(board, numbers, space, ran)))
        routes.append(GuardRoute(space, path, "run" if ran else "walk" if path else "stand", sees))
    lengths = [len(path) for path in paths]
    choices = {"path": path_choice(min(lengths), max(lengths))}
    return offer(
        f"{command.guard.capitalize()}: {label}", command, choices, help=GuardHelp(tuple(routes), card)
    )
