"""From a map to a Universal VTT file, in the form that importers agree on."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from msgspec import json
from msgspec.structs import replace

from api.games.nuns_on_the_run.universal_vtt.file import VttFile, VttPoint
from api.games.nuns_on_the_run.universal_vtt.picture import paint
from api.games.nuns_on_the_run.universal_vtt.polylines import polylines
from domain.games.nuns_on_the_run.maps.format import Feature, Map, Point, Segment, Space, abbey

# Roll20's grid. Large maps get less, to bound the picture.
PIXELS_PER_GRID = 70
LONGEST_SIDE_PIXELS = 4000

Placed = TypeVar("Placed", Space, Point, Feature)


def _ends(segment: Segment) -> tuple[VttPoint, VttPoint]:
    return VttPoint(segment.x1, segment.y1), VttPoint(segment.x2, segment.y2)


def _portal(door: Segment) -> dict[str, object]:
    return {
        "position": VttPoint((door.x1 + door.x2) / 2, (door.y1 + door.y2) / 2),
        "bounds": _ends(door),
        "rotation": round(math.atan2(door.y2 - door.y1, door.x2 - door.x1), 6),
        "closed": True,
        "freestanding": False,
    }


def _to_middle(coordinates: Iterable[float]) -> float:
    """The shift that puts most of them in the middle of a square."""
    shifts = Counter(round((0.5 - coordinate) % 1, 3) % 1 for coordinate in coordinates)
    return max(shifts, key=shifts.__getitem__, default=0)


def _centred(map: Map) -> Map:
    dx, dy = _to_middle(space.x for space in map.spaces), _to_middle(space.y for space in map.spaces)

    def moved(part: Placed) -> Placed:
        return replace(part, x=round(part.x + dx, 3), y=round(part.y + dy, 3))

    def moved_segment(segment: Segment) -> Segment:
        one, other = (moved(Point(end.x, end.y)) for end in _ends(segment))
        return Segment(one.x, one.y, other.x, other.y)

    spaces = tuple(moved(space) for space in map.spaces)
    return replace(
        map,
        width=max([map.width, *(math.ceil(space.x) for space in spaces)]),
        height=max([map.height, *(math.ceil(space.y) for space in spaces)]),
        spaces=spaces,
        walls=tuple(moved_segment(wall) for wall in map.walls),
        doors=tuple(moved_segment(door) for door in map.doors),
        rooms=tuple(
            replace(
                room, outline=tuple(moved(p) for p in room.outline), label=room.label and moved(room.label)
            )
            for room in map.rooms
        ),
        features=tuple(moved(feature) for feature in map.features),
    )


def _size(map: Map) -> tuple[int, int]:
    """Importers drop what lies outside the picture, so it grows to hold a wall that overhangs the map."""
    ends = [end for segment in (*map.walls, *map.doors) for end in _ends(segment)]
    width = max([map.width, *(math.ceil(end.x) for end in ends)])
    return width, max([map.height, *(math.ceil(end.y) for end in ends)])


def file_name(map: Map, centred: bool) -> str:
    """A centred file names its size in squares, which tabletops ask for when they take only the picture."""
    name = "-".join(re.findall(r"[a-z0-9]+", map.name.lower())) or "map"
    if not centred:
        return f"{name}.dd2vtt"
    width, height = _size(_centred(map))
    return f"{'abbey' if map.name == abbey().name else name}_{width}x{height}.dd2vtt"


def export_map(map: Map, centred: bool = False) -> bytes:
    """`centred` moves everything so that the spaces lie where a tabletop snaps its tokens."""
    map = _centred(map) if centred else map
    width, height = _size(map)
    pixels = min(PIXELS_PER_GRID, LONGEST_SIDE_PIXELS // max(width, height))
    file = VttFile(
        format=0.3,
        resolution={
            "map_origin": VttPoint(0, 0),
            "map_size": VttPoint(width, height),
            "pixels_per_grid": pixels,
        },
        line_of_sight=polylines([_ends(wall) for wall in map.walls]),
        objects_line_of_sight=[],
        portals=[_portal(door) for door in map.doors],
        environment={"baked_lighting": True, "ambient_light": "ffffffff"},
        lights=[],
        image=paint(map, width, height, pixels),
    )
    return json.encode(file)
