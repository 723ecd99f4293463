"""Where the novices sleep, and where the guards start."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean, pstdev

from msgspec.structs import replace

from api.games.nuns_on_the_run.furnishing.floor import INDOORS, Steps, steps_of
from domain.games.nuns_on_the_run.maps.board import distances
from domain.games.nuns_on_the_run.maps.format import Map
from domain.games.nuns_on_the_run.terms import MOST_NOVICES

_GUARDS_AWAY = 8
_ANCHORS_TRIED = 80


def _leaves_a_way(steps: Steps, cells: list[int]) -> bool:
    """Whether the guards, who enter no cell, can still reach every other space and each cell's door."""
    rest = distances(steps, next(space for space in steps if space not in cells), cells)
    return len(rest) == len(steps) - len(cells) and all(rest.keys() & steps[cell] for cell in cells)


def choose_cells(map: Map, sheltered: Mapping[int, float]) -> list[int] | None:
    """As far indoors as the map allows, together at one end of it, and equally far from the rest."""
    steps = steps_of(map.spaces)
    far = {space: distances(steps, space) for space in steps}
    remoteness = {space: sum(far[space].values()) / len(steps) for space in steps}

    def dormitory(anchor: int, allowed: set[int]) -> list[int]:
        def unlike(space: int) -> float:
            # A corner, with its few steps, makes a better cell than open floor.
            return far[anchor][space] + 4 * abs(remoteness[space] - remoteness[anchor]) + len(steps[space])

        cells: list[int] = []
        for space in sorted(sorted(allowed), key=unlike):
            if len(cells) < MOST_NOVICES and _leaves_a_way(steps, [*cells, space]):
                cells.append(space)
        return cells

    def cost(cells: list[int]) -> float:
        spread = fmean(far[a][b] for a in cells for b in cells)
        own = [remoteness[cell] for cell in cells]
        # Much more than ten steps from everything, a novice could not be home by dawn.
        return spread + 6 * pstdev(own) + 0.5 * abs(fmean(own) - 10) + 2 * fmean(len(steps[c]) for c in cells)

    for least in (1, INDOORS, 0.5, 0):
        allowed = {space for space in steps if sheltered[space] >= least}
        anchors = sorted(allowed)[:: len(allowed) // _ANCHORS_TRIED + 1]
        found = [dormitory(anchor, allowed) for anchor in anchors]
        if whole := [cells for cells in found if len(cells) == MOST_NOVICES]:
            return min(whole, key=cost)
    return None


def choose_guard_start(map: Map, sheltered: Mapping[int, float]) -> int:
    steps = steps_of(map.spaces)
    from_cells = [distances(steps, cell) for cell in map.cells]

    def cost(space: int) -> float:
        away = min(far[space] for far in from_cells)
        return abs(away - _GUARDS_AWAY) + 3 * (sheltered[space] < INDOORS) - 0.3 * len(steps[space])

    return min((space for space in steps if space not in map.cells), key=cost)


def numbered_from_cells(map: Map) -> Map:
    """The cells are 1 to 6, and the other spaces follow in reading order. For a map with no cards yet."""
    order = sorted(map.spaces, key=lambda space: (space.id not in map.cells, space.y, space.x))
    new = {space.id: number for number, space in enumerate(order, 1)}
    spaces = (
        replace(space, id=new[space.id], steps=tuple(sorted(new[other] for other in space.steps)))
        for space in order
    )
    return replace(map, spaces=tuple(spaces), cells=tuple(sorted(new[cell] for cell in map.cells)))


def with_cells_named(map: Map) -> Map:
    """A former cell takes the name of the room around it."""
    rooms = {space.id: space.room for space in map.spaces if space.room != f"Cell {space.id}"}

    def name(id: int, steps: tuple[int, ...]) -> str:
        around = Counter(rooms[other] for other in steps if other in rooms)
        return (
            f"Cell {id}"
            if id in map.cells
            else rooms.get(id) or max(around, key=around.__getitem__, default="Hall")
        )

    return replace(map, spaces=tuple(replace(s, room=name(s.id, s.steps)) for s in map.spaces))
