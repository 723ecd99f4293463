"""Everything that can be wrong with a well-formed map."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations, pairwise
from typing import Annotated, TypeAlias, TypeVar

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.maps.board import distances
from domain.games.nuns_on_the_run.maps.format import Map, Patrol
from domain.games.nuns_on_the_run.maps.geometry import PER_SQUARE, Barriers, exact, spot, within
from domain.games.nuns_on_the_run.terms import MOST_NOVICES

H = TypeVar("H", bound=Hashable)
Steps: TypeAlias = Mapping[int, list[int]]

_CLOSEST = PER_SQUARE // 2
# These bound the time that one map can take from a server.
_STEP_EFFORT = 50_000
_SIGHT_EFFORT = 1_000_000


class Fault(Struct, frozen=True):
    """A reason why a map cannot be played."""

    code: Annotated[str, Meta(description="A stable name for the kind of fault.")]
    detail: str
    spaces: Annotated[tuple[int, ...], Meta(description="Where it lies, if anywhere on the board.")] = ()


def faults(map: Map) -> list[Fault]:
    listed = {space.id: space.steps for space in map.spaces}
    # A step listed at one end is reported once, and then taken to exist, so that it causes no more faults.
    steps: dict[int, list[int]] = {space: [] for space in listed}
    for space, others in listed.items():
        for other in others:
            if other in steps and other != space and other not in steps[space]:
                steps[space].append(other)
                steps[other].append(space)
    return [
        *_spaces(map),
        *_listed_steps(listed),
        *_geometry(map, steps),
        *_cells(map, steps),
        *_wishes(map, steps),
        *_reach(map, steps),
        *_patrols(map, steps),
    ]


def _repeated(values: Iterable[H]) -> list[H]:
    return [value for value, count in Counter(values).items() if count > 1]


def _known(steps: Steps, space: int) -> tuple[int, ...]:
    return (space,) if space in steps else ()


def _spaces(map: Map) -> Iterator[Fault]:
    for number in _repeated(space.id for space in map.spaces):
        yield Fault("duplicate-space", f"More than one space is numbered {number}.", (number,))
    for space in map.spaces:
        if space.x > map.width or space.y > map.height:
            yield Fault(
                "off-the-map",
                f"Space {space.id} lies outside the {map.width} by {map.height} map.",
                (space.id,),
            )


def _listed_steps(listed: Mapping[int, tuple[int, ...]]) -> Iterator[Fault]:
    for space, others in listed.items():
        for other in _repeated(others):
            yield Fault(
                "duplicate-step", f"Space {space} lists its step to {other} more than once.", (space,)
            )
        for other in dict.fromkeys(others):
            if other == space:
                yield Fault("step-to-itself", f"Space {space} has a step to itself.", (space,))
            elif other not in listed:
                yield Fault(
                    "unknown-space", f"Space {space} has a step to {other}, which does not exist.", (space,)
                )
            elif space not in listed[other]:
                yield Fault(
                    "one-way-step",
                    f"Space {space} lists a step to {other}, but {other} lists none back.",
                    (space, other),
                )


def _geometry(map: Map, steps: Steps) -> Iterator[Fault]:
    spots = {space.id: spot(space.x, space.y) for space in map.spaces}
    crowded = {b: a for a, b in combinations(spots, 2) if within(spots[a], spots[b], _CLOSEST - 1)}
    for space, other in crowded.items():
        yield Fault(
            "crowded-spaces", f"Spaces {other} and {space} are less than half a square apart.", (other, space)
        )
    walls, barriers = Barriers(map.walls), Barriers((*map.walls, *map.doors))
    reach = exact(map.sight_range)
    step_lines = ((spots[a], spots[b]) for a in spots for b in (a, *steps[a]) if a <= b)
    sight_lines = ((a, b) for a, b in combinations(spots.values(), 2) if within(a, b, reach))
    if barriers.effort(step_lines) > _STEP_EFFORT or barriers.effort(sight_lines) > _SIGHT_EFFORT:
        yield Fault(
            "too-intricate",
            "Too many walls lie near the steps and the lines of sight to check them. "
            "Use fewer walls, shorter steps or a shorter sight range.",
        )
        return
    for space, here in spots.items():
        if barriers.hit(here, here) is not None:
            yield Fault("space-on-wall", f"Space {space} lies on a wall or a door.", (space,))
        for other in steps[space]:
            if space < other and (index := walls.hit(here, spots[other])) is not None:
                wall = map.walls[index]
                yield Fault(
                    "step-through-wall",
                    f"The step from {space} to {other} crosses the wall "
                    f"from ({wall.x1:g}, {wall.y1:g}) to ({wall.x2:g}, {wall.y2:g}).",
                    (space, other),
                )


def _cells(map: Map, steps: Steps) -> Iterator[Fault]:
    if len(set(map.cells)) < MOST_NOVICES:
        yield Fault("missing-cell", f"The map needs {MOST_NOVICES} cells, and has {len(set(map.cells))}.")
    for cell in _repeated(map.cells):
        yield Fault("duplicate-cell", f"Cell {cell} is listed more than once.", (cell,))
    for cell in map.cells:
        if cell not in steps:
            yield Fault("missing-cell", f"Cell {cell} is not among the spaces.")
    if map.guard_start not in steps:
        yield Fault("unknown-space", f"The guards start on space {map.guard_start}, which does not exist.")
    elif map.guard_start in map.cells:
        yield Fault(
            "guards-in-cell",
            f"The guards start on {map.guard_start}, which is a novice's cell.",
            (map.guard_start,),
        )


def _wishes(map: Map, steps: Steps) -> Iterator[Fault]:
    if len(map.wishes) < MOST_NOVICES:
        yield Fault("missing-wish", f"The map needs {MOST_NOVICES} wishes, and has {len(map.wishes)}.")
    for name in _repeated(wish.name for wish in map.wishes):
        yield Fault("duplicate-wish", f"More than one wish is called “{name}”.")
    reached = {cell: distances(steps, cell) for cell in map.cells if cell in steps}
    for wish in map.wishes:
        if wish.key == wish.item:
            yield Fault(
                "key-on-item", f"The key and the item of “{wish.name}” are both on {wish.key}.", (wish.key,)
            )
        for part, space in (("key", wish.key), ("item", wish.item)):
            where = f"The {part} of “{wish.name}” is on space {space}"
            if space not in steps:
                yield Fault("unknown-space", f"{where}, which does not exist.")
            elif space in map.cells:
                yield Fault("wish-in-cell", f"{where}, which is a novice's cell.", (space,))
            elif cut_off := [str(cell) for cell, found in reached.items() if space not in found]:
                yield Fault(
                    f"unreachable-{part}",
                    f"{where}, which cannot be reached from cell {', '.join(cut_off)}.",
                    (space,),
                )


def _reach(map: Map, steps: Steps) -> Iterator[Fault]:
    if map.guard_start not in steps:
        return
    patrolled = distances(steps, map.guard_start, map.cells)
    for space in steps:
        if space not in map.cells and space not in patrolled:
            yield Fault(
                "unreachable-space", f"No way outside the cells leads the guards to space {space}.", (space,)
            )
        elif space in map.cells and not any(other in patrolled for other in steps[space]):
            yield Fault(
                "unreachable-cell", f"Cell {space} opens on no space that the guards can reach.", (space,)
            )


def _patrols(map: Map, steps: Steps) -> Iterator[Fault]:
    for number in _repeated(card.id for card in map.patrols):
        yield Fault("duplicate-patrol", f"More than one patrol card is numbered {number}.")
    starts = {card.path[0] for card in map.patrols if card.path}
    if map.guard_start not in starts:
        yield Fault(
            "missing-patrol",
            f"No patrol card begins on {map.guard_start}, where the guards start.",
            _known(steps, map.guard_start),
        )
    for card in map.patrols:
        for flaw, spaces in _flaws(card, map, steps):
            yield Fault("broken-patrol", f"Patrol card {card.id} {flaw}.", spaces)
        if card.path and card.path[-1] not in starts:
            yield Fault(
                "dead-end-patrol",
                f"Patrol card {card.id} ends on {card.path[-1]}, where none begins.",
                _known(steps, card.path[-1]),
            )


def _flaws(card: Patrol, map: Map, steps: Steps) -> Iterator[tuple[str, tuple[int, ...]]]:
    if len(card.path) < 2:
        yield "has no steps", ()
    for space in dict.fromkeys(card.path):
        if space not in steps:
            yield f"visits space {space}, which does not exist", ()
        elif space in map.cells:
            yield f"enters cell {space}", (space,)
    for here, there in dict.fromkeys(pairwise(card.path)):
        if here in steps and there in steps and there not in steps[here]:
            yield f"goes from {here} to {there}, which is not a step", (here, there)
