"""Universal VTT files, as a map maker would export them."""

import base64
import json
from io import BytesIO

from PIL import Image


def points(line):
    return [{"x": x, "y": y} for x, y in line]


def vtt(walls=(), doors=(), size=(10, 10), origin=(0, 0), **more):
    resolution = dict(zip(("map_size", "map_origin"), points([size, origin]), strict=True))
    portals = [{"bounds": points(door)} for door in doors]
    document = {
        "resolution": resolution,
        "line_of_sight": [points(wall) for wall in walls],
        "portals": portals,
    }
    return json.dumps(document | more).encode()


def picture(colour="sienna", size=(180, 150), format="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), format, **options)
    return file.getvalue()


def manor(image=b"", columns=4, rows=3):
    """Rooms of three squares by three from (3, 3), with a door in every inner wall and one to the grounds."""
    walls, doors = [], []
    for along, across, turn in ((columns, rows, 1), (rows, columns, -1)):
        for line in range(along + 1):
            for room in range(across):
                ends = [(3 + 3 * line, 3 + 3 * room + step)[::turn] for step in range(4)]
                if 0 < line < along or (line, room, turn) == (0, 0, 1):
                    walls += [ends[:2], ends[2:]]
                    doors.append(ends[1:3])
                else:
                    walls.append([ends[0], ends[3]])
    size = (3 * columns + 6, 3 * rows + 6)
    return vtt(walls, doors, size, format=0.3, image=base64.b64encode(image).decode())
