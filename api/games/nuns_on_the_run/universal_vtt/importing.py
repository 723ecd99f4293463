"""From a Universal VTT file to the draft of a map."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from api.games.nuns_on_the_run.universal_vtt.file import VttPoint, read_geometry
from api.games.nuns_on_the_run.universal_vtt.spaces import propose_spaces
from domain.games.nuns_on_the_run.maps.format import (
    MAX_DOORS,
    MAX_SIDE,
    MAX_WALLS,
    Patrol,
    Segment,
    Space,
    Wish,
)
from domain.kernel.refusal import Refused

Line: TypeAlias = list[tuple[float, float]]

MAX_POINTS = 50_000
MAX_SPACING = 20
DEFAULT_NAME = "Imported map"
# Caves and curves are drawn in tiny pieces. These are the lengths, in squares, that they are joined up to.
_COARSENESS = (0.1, 0.25, 0.5)
# A wall along the picture's edge may be stored a hair outside it.
_HAIR = 0.001


class MapDraft(Struct, frozen=True, kw_only=True):
    """A map to complete with `cells`, `wishes` and `patrols`. Remove `warnings` before playing on it."""

    format: str = "vespers-map/1"
    name: str
    width: int
    height: int
    sight_range: float
    guard_start: int
    cells: list[int] = []
    wishes: list[Wish] = []
    patrols: list[Patrol] = []
    spaces: list[Space]
    walls: list[Segment]
    doors: list[Segment]
    warnings: Annotated[list[str], Meta(description="What was dropped or changed, and what needs a look.")]


def _clipped(a: tuple[float, float], b: tuple[float, float], size: VttPoint) -> Segment | None:
    """The part within the picture."""
    enter, leave = 0.0, 1.0
    for start, end, side in ((a[0], b[0], size.x), (a[1], b[1], size.y)):
        if min(start, end) > side + _HAIR or max(start, end) < -_HAIR:
            return None
        if abs(end - start) > _HAIR:
            first, last = sorted((-start / (end - start), (side - start) / (end - start)))
            enter, leave = max(enter, first), min(leave, last)
    if enter >= leave:
        return None

    def at(share: float) -> tuple[float, float]:
        x, y = (
            a
            if share == 0
            else b
            if share == 1
            else (round(p + (q - p) * share, 6) for p, q in zip(a, b, strict=True))
        )
        return min(max(0.0, x), size.x), min(max(0.0, y), size.y)

    return None if at(enter) == at(leave) else Segment(*at(enter), *at(leave))


class _Cropped:
    def __init__(self, lines: Iterable[Line], size: VttPoint) -> None:
        pieces = [(a, b) for line in lines for a, b in pairwise(line) if a != b]
        kept = [(piece, a, b) for a, b in pieces if (piece := _clipped(a, b, size))]
        self.segments = [piece for piece, _, _ in kept]
        self.dropped = len(pieces) - len(kept)
        self.shortened = sum(math.dist((s.x1, s.y1, s.x2, s.y2), (*a, *b)) > 2 * _HAIR for s, a, b in kept)

    def warnings(self, kind: str) -> Iterator[str]:
        if self.dropped:
            yield f"{kind} outside the picture were dropped: {self.dropped}."
        if self.shortened:
            yield f"{kind} that cross the picture's edge were cut there: {self.shortened}."


def _coarser(line: Line, shortest: float) -> Line:
    kept = line[:1]
    for point in line[1:-1]:
        if math.dist(kept[-1], point) >= shortest:
            kept.append(point)
    return kept + line[-1:]


def _walls(lines: Sequence[Line], size: VttPoint, warnings: list[str]) -> list[Segment]:
    walls = _Cropped(lines, size)
    warnings += walls.warnings("Walls")
    if len(walls.segments) <= MAX_WALLS:
        return walls.segments
    for shortest in _COARSENESS:
        fewer = _Cropped((_coarser(line, shortest) for line in lines), size).segments
        if len(fewer) <= MAX_WALLS:
            warnings.append(
                f"A map holds {MAX_WALLS} walls and this had {len(walls.segments)}, "
                f"so pieces shorter than {shortest} squares were joined."
            )
            return fewer
    return walls.segments


class FloorPlan(Struct, frozen=True):
    """A file's walls and doors, measured from the top left corner of its picture."""

    size: VttPoint
    walls: list[Segment]
    doors: list[Segment]
    warnings: list[str]

    @property
    def excess(self) -> str | None:
        if len(self.walls) <= MAX_WALLS and len(self.doors) <= MAX_DOORS:
            return None
        return (
            f"A map holds {MAX_WALLS} walls and {MAX_DOORS} doors, and this has {len(self.walls)} and "
            f"{len(self.doors)}."
        )


def read_plan(data: bytes) -> FloorPlan:
    file = read_geometry(data)
    origin, size, portals = file.resolution.map_origin, file.resolution.map_size, file.portals or []
    if not (1 <= size.x <= MAX_SIDE and 1 <= size.y <= MAX_SIDE):
        detail = (
            f"The picture is {size.x:g} by {size.y:g} squares, and a map's sides run from 1 to {MAX_SIDE}."
        )
        raise Refused("map-size", detail)
    outlines = [*(file.line_of_sight or []), *(file.objects_line_of_sight or [])]
    if sum(map(len, outlines)) + 2 * len(portals) > MAX_POINTS:
        raise Refused("too-many-walls", f"The walls and doors have more than {MAX_POINTS} points.")

    def placed(points: Sequence[VttPoint]) -> Line:
        if origin == VttPoint(0, 0):
            return [(point.x, point.y) for point in points]
        return [(round(point.x - origin.x, 6), round(point.y - origin.y, 6)) for point in points]

    warnings: list[str] = []
    walls = _walls([placed(points) for points in outlines], size, warnings)
    doors = _Cropped((placed(portal.bounds[:1] + portal.bounds[-1:]) for portal in portals), size)
    warnings += doors.warnings("Doors")
    if shapeless := len(portals) - len(doors.segments) - doors.dropped:
        warnings.append(f"Doors without two different ends were dropped: {shapeless}.")
    if opened := _Cropped((placed(portal.bounds) for portal in portals if not portal.closed), size).segments:
        warnings.append(
            f"Windows and open doors became doors, which stop sight and let steps by: {len(opened)}."
        )
    if not walls:
        warnings.append("The picture has no walls, so nothing but distance stops sight.")
    return FloorPlan(size, walls, doors.segments, warnings)


def import_map(data: bytes, name: str = DEFAULT_NAME, spacing: int | None = None) -> MapDraft:
    plan = read_plan(data)
    size, walls, warnings = plan.size, plan.walls, plan.warnings
    spaces: list[Space] = []
    if plan.excess:
        warnings.append(f"{plan.excess} No spaces were proposed. Export a smaller part of the picture.")
    else:
        spaces, spacing = propose_spaces(size, walls, plan.doors, spacing, warnings)
    return MapDraft(
        name=name,
        width=math.ceil(size.x),
        height=math.ceil(size.y),
        sight_range=min(max(4, 2 * (spacing or 1)), 20),
        guard_start=1,
        spaces=spaces,
        walls=walls,
        doors=plan.doors,
        warnings=warnings,
    )
