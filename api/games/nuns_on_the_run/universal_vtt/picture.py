"""A map as a PNG for a virtual tabletop: the board alone, with no piece on it."""

from io import BytesIO

from PIL import Image, ImageFilter

from api.games.nuns_on_the_run.universal_vtt.canvas import Canvas, printable
from api.games.nuns_on_the_run.universal_vtt.scenery import furnish, lay_floor
from domain.games.nuns_on_the_run.maps.format import Map

# Pillow draws hard edges, so a picture up to this many pixels is drawn twice as large and reduced.
_SMOOTHED = 6_000_000

_INK, _PAPER, _WALL = "#2d2720", "#fbf5e4", "#37332f"
_CELL, _GUARDS, _KEY, _ITEM = "#bcd8f0", "#f0b3a6", "#f0c13d", "#a862c2"


def _floors(canvas: Canvas, map: Map) -> None:
    rooms = [room for room in map.rooms if len(room.outline) > 2]
    lay_floor(canvas, None if rooms else "stone")
    kinds = list(dict.fromkeys(room.floor for room in rooms))
    plan = Canvas(Image.new("L", canvas.image.size), canvas.scale)
    for room in rooms:
        plan.shape([(point.x, point.y) for point in room.outline], 1 + kinds.index(room.floor))
    for number, floor in enumerate(kinds, 1):
        lay_floor(canvas, floor, plan.image.point([255 * (value == number) for value in range(256)]))


def _wall_shadows(canvas: Canvas, map: Map, width: int, height: int) -> None:
    coarse = Canvas(Image.new("L", (width * 12, height * 12)), 12)
    for wall in map.walls:
        coarse.line(wall.x1, wall.y1, wall.x2, wall.y2, 0.42, "#787878")
    shade = coarse.image.filter(ImageFilter.GaussianBlur(2)).resize(
        canvas.image.size, Image.Resampling.BILINEAR
    )
    canvas.image.paste("#14100c", mask=shade)


def _walls_and_doors(canvas: Canvas, map: Map) -> None:
    for door in map.doors:
        canvas.line(door.x1, door.y1, door.x2, door.y2, 0.16, "#4e2c12")
        canvas.line(door.x1, door.y1, door.x2, door.y2, 0.1, "#b9772f")
    for thickness, colour in ((0.24, _WALL), (0.12, "#5f5952")):
        for wall in map.walls:
            canvas.line(wall.x1, wall.y1, wall.x2, wall.y2, thickness, colour)
            canvas.oval(wall.x1, wall.y1, thickness, thickness, colour)
            canvas.oval(wall.x2, wall.y2, thickness, thickness, colour)


def _steps(canvas: Canvas, map: Map) -> None:
    spaces = {space.id: space for space in map.spaces}
    for space in map.spaces:
        for other in (spaces[step] for step in space.steps if step > space.id and step in spaces):
            canvas.line(space.x, space.y, other.x, other.y, 0.11, "#6f6350")
            canvas.line(space.x, space.y, other.x, other.y, 0.06, _PAPER)


def _spaces(canvas: Canvas, map: Map) -> None:
    keys, items = {wish.key for wish in map.wishes}, {wish.item for wish in map.wishes}
    for space in map.spaces:
        x, y = space.x, space.y
        fill = _CELL if space.id in map.cells else _GUARDS if space.id == map.guard_start else _PAPER
        canvas.oval(x, y, 0.68, 0.68, fill, _INK)
        canvas.text(x, y, str(space.id), 0.36 if space.id < 100 else 0.29, _INK)
        if space.id in keys:
            canvas.box(x - 0.38, y - 0.24, 0.09, 0.3, _KEY, _INK)
            canvas.box(x - 0.33, y - 0.14, 0.16, 0.09, _KEY, _INK)
            canvas.oval(x - 0.38, y - 0.44, 0.22, 0.22, _KEY, _INK)
        if space.id in items:
            for reach, colour in ((0.18, _INK), (0.14, _ITEM)):
                corners = ((-reach, 0), (0, -reach), (reach, 0), (0, reach))
                canvas.shape([(x + 0.34 + dx, y - 0.34 + dy) for dx, dy in corners], colour)


def paint(map: Map, width: int, height: int, pixels_per_grid: int) -> bytes:
    enlarged = 2 if width * height * pixels_per_grid**2 <= _SMOOTHED else 1
    scale = pixels_per_grid * enlarged
    canvas = Canvas(Image.new("RGB", (width * scale, height * scale)), scale)
    _floors(canvas, map)
    _wall_shadows(canvas, map, width, height)
    for feature in map.features:
        furnish(canvas, feature)
    _steps(canvas, map)
    _walls_and_doors(canvas, map)
    for room in map.rooms:
        if room.label:
            canvas.text(room.label.x, room.label.y, printable(room.name), 0.3, _INK, halo=_PAPER)
    _spaces(canvas, map)
    png = BytesIO()
    canvas.image.reduce(enlarged).save(png, "PNG")
    return png.getvalue()
