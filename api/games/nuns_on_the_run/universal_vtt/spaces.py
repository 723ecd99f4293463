"""Proposing spaces and steps for a floor plan, since the format has neither."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import TypeAlias

from api.games.nuns_on_the_run.universal_vtt.file import VttPoint
from domain.games.nuns_on_the_run.maps.board import distances
from domain.games.nuns_on_the_run.maps.format import MAX_SPACES, Segment, Space
from domain.games.nuns_on_the_run.maps.geometry import PER_SQUARE, Barriers, Spot, exact, spot

Span: TypeAlias = tuple[int, int]

# The rest of a map's spaces are left for doorways, and for its author.
MOST_ON_GRID = 200
MOST_STEPS = 8
_HALF = PER_SQUARE // 2
_CLEARANCE = PER_SQUARE // 5


class _Plan:
    """Spaces are known by their place in `spots`."""

    def __init__(
        self, size: VttPoint, walls: Sequence[Segment], doors: Sequence[Segment], reach: float, most: int
    ) -> None:
        self.corner = spot(size.x, size.y)
        self.walls, self.barriers = Barriers(walls), Barriers((*walls, *doors))
        self.reach, self.most = reach, most
        self.spots: list[Spot] = []
        self.steps: dict[int, list[int]] = {}

    def is_clear(self, here: Spot) -> bool:
        x, y, far = *here, _CLEARANCE
        return all(self.walls.hit((x - far, y - way), (x + far, y + way)) is None for way in (far, -far))

    def add(self, here: Spot) -> int | None:
        inside = all(0 <= value <= side for value, side in zip(here, self.corner, strict=True))
        if not inside or len(self.spots) == self.most or self.barriers.hit(here, here) is not None:
            return None
        if any(math.dist(here, other) < _HALF for other in self.spots):
            return None
        self.steps[len(self.spots)] = []
        self.spots.append(here)
        return len(self.spots) - 1

    def join(self, a: int, b: int) -> bool:
        if a == b or b in self.steps[a] or MOST_STEPS in (len(self.steps[a]), len(self.steps[b])):
            return False
        if self.walls.hit(self.spots[a], self.spots[b]) is not None:
            return False
        self.steps[a].append(b)
        self.steps[b].append(a)
        return True

    def in_sight(self, here: Spot) -> list[int]:
        """Spaces within reach, the nearest first."""
        near = sorted((math.dist(here, there), space) for space, there in enumerate(self.spots))
        return [s for far, s in near if far <= self.reach and self.barriers.hit(here, self.spots[s]) is None]

    def threshold(self, here: Spot) -> int | None:
        """A space on one side of a door, with steps into its room."""
        seen = self.in_sight(here)
        if (space := self.add(here)) is None:
            return seen[0] if seen else None
        for other in seen[:2]:
            self.join(space, other)
        return space

    def open_door(self, door: Segment) -> None:
        leaf = Barriers([door])
        if any(
            leaf.hit(self.spots[a], self.spots[b]) is not None
            for a in self.steps
            for b in self.steps[a]
            if a < b
        ):
            return
        x, y = (door.x1 + door.x2) / 2, (door.y1 + door.y2) / 2
        across = math.atan2(door.y2 - door.y1, door.x2 - door.x1) + math.pi / 2
        sides = [spot(x + way * math.cos(across), y + way * math.sin(across)) for way in (0.5, -0.5)]
        for near, far in product(*(self.in_sight(side)[:2] for side in sides)):
            if leaf.hit(self.spots[near], self.spots[far]) is not None and self.join(near, far):
                return
        a, b = map(self.threshold, sides)
        if a is not None and b is not None:
            self.join(a, b)

    def bridge(self) -> None:
        """Joins what the grid left apart, by the shortest slanting steps that do."""
        area = {space: number for number, spaces in enumerate(areas(self.steps)) for space in spaces}
        pairs = ((math.dist(self.spots[a], self.spots[b]), a, b) for a, b in combinations(self.steps, 2))
        for _, a, b in sorted(pair for pair in pairs if pair[0] <= self.reach):
            if area[a] != area[b] and self.join(a, b):
                area = {space: area[a] if number == area[b] else number for space, number in area.items()}


def areas(steps: Mapping[int, Sequence[int]]) -> list[list[int]]:
    """Spaces that steps connect, the largest area first."""
    found: list[list[int]] = []
    left = set(steps)
    while left:
        found.append(list(distances(steps, min(left))))
        left.difference_update(found[-1])
    return sorted(found, key=len, reverse=True)


def _grid_lines(side: float, pitch: int, walls: Sequence[Span], doors: Sequence[Span]) -> range:
    """Along one axis: through the most doors, along the fewest walls, and else in the middle of squares."""

    def merit(first: int) -> tuple[int, bool, int]:
        through = sum((first - low - 1) % pitch + low + 1 < high for low, high in map(sorted, doors))
        along = sum(a == b and (a - first) % pitch == 0 for a, b in walls)
        return through - along, first % PER_SQUARE == _HALF, -abs(2 * first - pitch)

    starts = range(_HALF, min(pitch + 1, exact(side)), _HALF)
    return range(max(starts, key=merit), exact(side), pitch)


def _spans(segments: Iterable[Segment], axis: int) -> list[Span]:
    return [(spot(s.x1, s.y1)[axis], spot(s.x2, s.y2)[axis]) for s in segments]


def propose_spaces(
    size: VttPoint,
    walls: Sequence[Segment],
    doors: Sequence[Segment],
    wanted: int | None,
    warnings: list[str],
) -> tuple[list[Space], int]:
    """Returns the spaces, and how many squares apart they are."""
    spacing, most = wanted or 1, MAX_SPACES if wanted else MOST_ON_GRID
    while math.ceil(size.x / spacing) * math.ceil(size.y / spacing) > most:
        spacing += 1
    if wanted and spacing != wanted:
        warnings.append(
            f"A map holds {MAX_SPACES} spaces, so they are {spacing} squares apart, not {wanted}."
        )
    spaces = lay_spaces(size, walls, doors, spacing, MAX_SPACES)
    if len(joined := areas({space.id: space.steps for space in spaces})) > 1:
        ranges = ", ".join(f"{min(area)}–{max(area)}" for area in joined)
        warnings.append(f"No step joins these areas of spaces: {ranges}. Delete or join all but one.")
    return spaces, spacing


def lay_spaces(
    size: VttPoint, walls: Sequence[Segment], doors: Sequence[Segment], spacing: int, most: int
) -> list[Space]:
    pitch = spacing * PER_SQUARE
    plan = _Plan(size, walls, doors, 2.3 * pitch, most)
    xs, ys = (
        _grid_lines(side, pitch, _spans(walls, axis), _spans(doors, axis))
        for axis, side in enumerate((size.x, size.y))
    )
    grid = {(x, y): plan.add((x, y)) for y, x in product(ys, xs) if plan.is_clear((x, y))}
    for (x, y), space in grid.items():
        for other in (grid.get((x + pitch, y)), grid.get((x, y + pitch))):
            if space is not None and other is not None:
                plan.join(space, other)
    for door in doors:
        plan.open_door(door)
    plan.bridge()

    # A space without a step is inside a pillar, or the like. The largest area gets the first numbers.
    joined = [sorted(area, key=lambda s: plan.spots[s][::-1]) for area in areas(plan.steps) if len(area) > 1]
    ids = {space: number for number, space in enumerate((s for area in joined for s in area), 1)}
    indoors = {
        a: [b for b in plan.steps[a] if plan.barriers.hit(plan.spots[a], plan.spots[b]) is None] for a in ids
    }
    rooms = {space: f"Room {number}" for number, room in enumerate(areas(indoors), 1) for space in room}
    return [
        Space(
            number,
            plan.spots[space][0] / PER_SQUARE,
            plan.spots[space][1] / PER_SQUARE,
            rooms[space],
            tuple(sorted(ids[other] for other in plan.steps[space])),
        )
        for space, number in ids.items()
    ]
