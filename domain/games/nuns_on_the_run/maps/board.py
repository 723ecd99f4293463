"""What follows from a map. Each answer is worked out when first needed, and then kept with the board."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from weakref import ref

from domain.games.nuns_on_the_run.maps.format import Map, Wish
from domain.games.nuns_on_the_run.maps.geometry import Barriers, exact, spot, within

P = ParamSpec("P")
T = TypeVar("T")


def distances(steps: Mapping[int, Sequence[int]], start: int, closed: Collection[int] = ()) -> dict[int, int]:
    """The fewest steps to each space that can be reached without entering a `closed` one."""
    found, frontier = {start: 0}, [start]
    for space in frontier:
        for neighbour in steps[space]:
            if neighbour not in found and neighbour not in closed:
                found[neighbour] = found[space] + 1
                frontier.append(neighbour)
    return found


def _bound(function: "Callable[Concatenate[Board, P], T]", board: "Board") -> Callable[P, T]:
    """Makes no cycle, so a board is freed with its last table. Servers seldom run the full collector."""
    held = ref(board)
    return lambda *args, **kwargs: function(cast("Board", held()), *args, **kwargs)


class Board:
    """For a map without faults."""

    def __init__(self, map: Map) -> None:
        self.map = map
        self.cells = frozenset(map.cells)
        self.spaces = {space.id: space for space in map.spaces}
        self.steps = {space.id: tuple(sorted(space.steps)) for space in map.spaces}
        self.cards = {card.id: card for card in sorted(map.patrols, key=lambda card: card.id)}
        self.cards_from: dict[int, list[int]] = {}
        for card in self.cards.values():
            self.cards_from.setdefault(card.path[0], []).append(card.id)
        self.spots = {space.id: spot(space.x, space.y) for space in map.spaces}
        self.distances = cache(partial(distances, self.steps))
        self.guard_distances = cache(partial(distances, self.steps, closed=self.cells))
        self.sight = cache(_bound(Board._sight, self))
        self.around = cache(_bound(Board._around, self))
        self.memos: dict[object, Callable[..., Any]] = {}

    @cached_property
    def walls(self) -> Barriers:
        return Barriers(self.map.walls)

    @cached_property
    def barriers(self) -> Barriers:
        return Barriers((*self.map.walls, *self.map.doors))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.map == other.map

    def round_trip(self, cell: int, wish: Wish) -> int:
        return (
            self.distances(cell)[wish.key]
            + self.distances(wish.key)[wish.item]
            + self.distances(cell)[wish.item]
        )

    def _sight(self, space: int, percent: int) -> frozenset[int]:
        here, reach = self.spots[space], exact(self.map.sight_range) * percent // 100
        return frozenset(
            other
            for other, there in self.spots.items()
            if within(here, there, reach) and self.barriers.hit(here, there) is None
        )

    def _around(self, space: int, steps: int) -> frozenset[int]:
        return frozenset(other for other, far in self.distances(space).items() if far <= steps)


def per_board(
    size: int,
) -> Callable[[Callable[Concatenate[Board, P], T]], Callable[Concatenate[Board, P], T]]:
    """Like `lru_cache`, but the results live and die with the board."""

    def decorate(function: Callable[Concatenate[Board, P], T]) -> Callable[Concatenate[Board, P], T]:
        @wraps(function)
        def cached(board: Board, /, *args: P.args, **kwargs: P.kwargs) -> T:
            if function not in board.memos:
                board.memos[function] = lru_cache(size)(_bound(function, board))
            result: T = board.memos[function](*args, **kwargs)
            return result

        return cached

    return decorate


@lru_cache(maxsize=8)
def board_of(map: Map) -> Board:
    """Most tables have the same map, and so share what has been worked out for it."""
    return Board(map)
