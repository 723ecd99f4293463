"""From a map to a Universal VTT file, in the form that importers agree on."""

import math

from msgspec import json

from api.games.nuns_on_the_run.universal_vtt.file import VttFile, VttPoint
from api.games.nuns_on_the_run.universal_vtt.picture import paint
from domain.games.nuns_on_the_run.maps.format import Map, Segment

# Roll20's grid. Large maps get less, to bound the picture.
PIXELS_PER_GRID = 70
LONGEST_SIDE_PIXELS = 4000


def _ends(segment: Segment) -> list[VttPoint]:
    return [VttPoint(segment.x1, segment.y1), VttPoint(segment.x2, segment.y2)]


def _portal(door: Segment) -> dict[str, object]:
    return {
        "position": VttPoint((door.x1 + door.x2) / 2, (door.y1 + door.y2) / 2),
        "bounds": _ends(door),
        "rotation": round(math.atan2(door.y2 - door.y1, door.x2 - door.x1), 6),
        "closed": True,
        "freestanding": False,
    }


def export_map(map: Map) -> bytes:
    # Importers drop what lies outside the picture, so it grows to hold a wall that overhangs the map.
    ends = [end for segment in (*map.walls, *map.doors) for end in _ends(segment)]
    width = max([map.width, *(math.ceil(end.x) for end in ends)])
    height = max([map.height, *(math.ceil(end.y) for end in ends)])
    pixels = min(PIXELS_PER_GRID, LONGEST_SIDE_PIXELS // max(width, height))
    file = VttFile(
        format=0.3,
        resolution={
            "map_origin": VttPoint(0, 0),
            "map_size": VttPoint(width, height),
            "pixels_per_grid": pixels,
        },
        line_of_sight=[_ends(wall) for wall in map.walls],
        objects_line_of_sight=[],
        portals=[_portal(door) for door in map.doors],
        environment={"baked_lighting": True, "ambient_light": "ffffffff"},
        lights=[],
        image=paint(map, width, height, pixels),
    )
    return json.encode(file)
