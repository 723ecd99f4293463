"""The playable area: where the spaces go, and which of them are indoors."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import median
from typing import TypeAlias

from msgspec.structs import replace

from api.games.nuns_on_the_run.universal_vtt.file import VttPoint
from api.games.nuns_on_the_run.universal_vtt.spaces import areas, lay_spaces
from domain.games.nuns_on_the_run.maps.board import distances
from domain.games.nuns_on_the_run.maps.format import Map, Space
from domain.games.nuns_on_the_run.maps.geometry import Barriers, spot

Steps: TypeAlias = Mapping[int, Sequence[int]]

FEWEST_SPACES = 24
# The grid first covers the whole picture, of which only a part is kept.
_MOST_ON_GRID = 1000
_MOST_KEPT = 240
# A building with fewer spaces than this gets some of its grounds too.
_ROOMY = 80
_RAYS = [(math.cos(angle), math.sin(angle)) for angle in (math.tau * (n + 0.3) / 16 for n in range(16))]
# An open archway, or a room that the picture's edge cuts, lets a few rays out.
INDOORS = 14 / 16


def steps_of(spaces: Iterable[Space]) -> dict[int, tuple[int, ...]]:
    return {space.id: space.steps for space in spaces}


def pitch(map: Map) -> float:
    """The length of an ordinary step."""
    at = {space.id: (space.x, space.y) for space in map.spaces}
    return median(math.dist(at[space.id], at[other]) for space in map.spaces for other in space.steps)


def shelter(map: Map) -> dict[int, float]:
    """For each space, the share of directions in which a wall or a door stands before the open sky."""
    barriers, far = Barriers((*map.walls, *map.doors)), math.hypot(map.width, map.height)

    def of(space: Space) -> float:
        here = spot(space.x, space.y)
        ends = (spot(space.x + far * across, space.y + far * down) for across, down in _RAYS)
        return sum(barriers.hit(here, end) is not None for end in ends) / len(_RAYS)

    return {space.id: of(space) for space in map.spaces}


def nearest_first(steps: Steps, starts: Collection[int]) -> dict[int, int]:
    """The fewest steps to each space from any of `starts`."""
    found = distances({**steps, 0: sorted(starts)}, 0)
    return {space: far - 1 for space, far in found.items() if space}


def _links(steps: Steps, indoors: set[int]) -> set[int]:
    """The spaces outdoors that lie on the shortest ways from one building to the next."""
    first, *others = areas({space: [s for s in steps[space] if s in indoors] for space in indoors})
    joined = set(first)
    while others:
        far = nearest_first(steps, joined)
        building = min(others, key=lambda spaces: min(far[space] for space in spaces))
        others.remove(building)
        here = min(building, key=far.__getitem__)
        while far[here]:
            joined.add(here := min(steps[here], key=far.__getitem__))
        joined.update(building)
    return joined - indoors


def _playable(map: Map, sheltered: Mapping[int, float]) -> set[int]:
    steps, room = steps_of(map.spaces), {space.id: space.room for space in map.spaces}

    def merit(area: list[int]) -> float:
        # The rock between a dungeon's rooms is as sheltered as they are, but has no doors.
        has_doors = len({room[space] for space in area}) > 1
        indoors = sum(sheltered[space] >= INDOORS for space in area)
        return (indoors + min(40, (len(area) - indoors) / 10)) * (3 if has_doors else 1)

    area = max(areas(steps), key=lambda area: (len(area) >= FEWEST_SPACES, merit(area)), default=[])
    indoors = {space for space in area if sheltered[space] >= INDOORS}
    if len(indoors) < FEWEST_SPACES:
        return set(area)
    paths = {space for space, far in nearest_first(steps, _links(steps, indoors)).items() if far <= 2}
    around = nearest_first(steps, indoors | paths)
    reach = sorted(around.values())[:_ROOMY][-1]
    return {space for space, far in around.items() if far <= reach}


def only(map: Map, kept: Collection[int]) -> Map:
    spaces = (
        replace(space, steps=tuple(other for other in space.steps if other in kept))
        for space in map.spaces
        if space.id in kept
    )
    return replace(map, spaces=tuple(spaces))


def _with_rooms_named(map: Map, sheltered: Mapping[int, float]) -> Map:
    sizes = Counter(space.room for space in map.spaces if sheltered[space.id] >= INDOORS)
    names = {room: f"Room {number}" for number, (room, _) in enumerate(sizes.most_common(), 1)}
    spaces = (
        replace(space, room=names[space.room] if sheltered[space.id] >= INDOORS else "Grounds")
        for space in map.spaces
    )
    return replace(map, spaces=tuple(spaces))


def with_spaces(map: Map, spacing: int | None) -> Map:
    """On the finest grid that is not too crowded to play on, and no finer than `spacing`."""
    spacing = spacing or 1
    while math.ceil(map.width / spacing) * math.ceil(map.height / spacing) > _MOST_ON_GRID:
        spacing += 1
    while True:
        size = VttPoint(map.width, map.height)
        laid = replace(
            map, spaces=tuple(lay_spaces(size, map.walls, map.doors, spacing, _MOST_ON_GRID + 400))
        )
        sheltered = shelter(laid)
        if len(kept := _playable(laid, sheltered)) <= _MOST_KEPT:
            return _with_rooms_named(only(laid, kept), sheltered)
        spacing = max(spacing + 1, int(spacing * math.sqrt(len(kept) / _MOST_KEPT)))


def joined_up(map: Map) -> Map:
    """With only the steps that can be taken both ways, and the largest area that they join."""
    spaces, walls = {space.id: space for space in map.spaces}, Barriers(map.walls)

    def sound(a: Space, b: Space | None) -> bool:
        if b is None or b is a or a.id not in b.steps:
            return False
        return walls.hit(spot(a.x, a.y), spot(b.x, b.y)) is None

    mended = tuple(
        replace(space, steps=tuple(s for s in dict.fromkeys(space.steps) if sound(space, spaces.get(s))))
        for space in spaces.values()
    )
    return only(replace(map, spaces=mended), set(next(iter(areas(steps_of(mended))), [])))
